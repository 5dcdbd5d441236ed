// A link to give to others, with buttons to copy and to send it.

/** @import { Session } from "../net/session.js" */
import { h } from "../lib/dom.js";
import { toast } from "../lib/notify.js";
import { ROOT } from "../lib/router.js";
import { button, note } from "./widgets.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/**
 * @param {Session} session
 * @param {string} label
 * @param {string} path
 */
export function shareBox(session, label, path) {
  // `localhost` is of no use to a friend, and the server may know a better name for itself.
  const better = LOOPBACK.test(location.hostname) && session.server?.doors.url;
  const url = better ? `${better}/${path.slice(ROOT.length)}` : location.origin + path;
  // It fails when the person closes the sheet, which needs no message.
  const send = () => navigator.share({ url }).catch(() => {});
  return [
    h(
      "div.share",
      { key: "share" },
      h("input", { readonly: true, value: url, "aria-label": label, onfocus: (event) => event.target.select() }),
      button("Copy", () => copy(url), "primary", "Copy the link"),
      "share" in navigator && button("Share", send),
    ),
    LOOPBACK.test(new URL(url).hostname) &&
      note(
        "This link works on this computer alone. For others, start parlor with ",
        h("code", null, "--bind 0.0.0.0"),
        ".",
      ),
  ];
}

/** @param {string} url */
async function copy(url) {
  try {
    await navigator.clipboard.writeText(url);
  } catch {
    // On plain HTTP there is only the old way, which copies the selection.
    /** @type {HTMLInputElement | null} */ (document.querySelector(".share input"))?.select();
    if (!document.execCommand("copy")) return toast("The link is selected: copy it from there.");
  }
  toast("The link is copied.");
}
