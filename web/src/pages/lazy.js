// A page whose module is fetched when it is first opened, which keeps the first load small.

/** @import { PageContext, Page } from "../page.js" */
import { h } from "../lib/dom.js";
import { button, loading, row } from "../ui/widgets.js";

/** The connection is down, or the server has been upgraded and has other files. */
const FAILED = {
  title: () => "",
  view: () =>
    h(
      "div.narrow.panel",
      null,
      h("p", { role: "alert" }, "This page could not be loaded."),
      row(button("Try again", () => location.reload(), "primary")),
    ),
};

/**
 * @param {() => Promise<(context: PageContext) => Page>} load
 * @returns {(context: PageContext) => Page}
 */
export const lazyPage = (load) => (context) => {
  /** @type {Page} */
  let shown = { title: () => "", view: loading };
  load()
    .then(
      (make) => context.signal.aborted || (shown = make(context)),
      () => (shown = FAILED),
    )
    .then(context.redraw);
  return { title: () => shown.title(), view: () => shown.view(), key: (key, event) => !!shown.key?.(key, event) };
};
