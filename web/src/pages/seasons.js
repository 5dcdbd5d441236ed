// The list of seasons.

/** @import { Context, Page } from "../page.js" */
/** @import { SeasonListing } from "../protocol.js" */
import { h } from "../lib/dom.js";
import { complain } from "../lib/notify.js";
import { paths } from "../lib/router.js";
import { count } from "../lib/words.js";
import { codeForm } from "../parts/code-form.js";
import { newSeason } from "../parts/new-season.js";
import { button, entries, entry, loading, note, panel, tag } from "../parts/widgets.js";

const STATUS = { waiting: "open to enter", playing: "running", over: "finished" };

/**
 * @param {Context} context
 * @returns {Page}
 */
export function seasonsPage({ session, signal, redraw }) {
  /** @type {SeasonListing[] | null} */
  let seasons = null;

  async function load() {
    ({ seasons } = await session.ask("seasons", {}));
    redraw();
  }
  session.whenReady(() => load().catch(complain), signal);

  /** @param {SeasonListing} listing */
  const line = ({ season, name, game, entrants, creator, status }) =>
    entry(
      season,
      h("a", { href: paths.season(season) }, name),
      `${session.title(game)} · ${count(entrants, "entrant")} · by ${creator}`,
      tag(STATUS[status]),
    );

  function view() {
    if (!seasons) return loading();
    const own = seasons.filter(({ mine }) => mine);
    return [
      h(
        "header.heading",
        null,
        h("h1", null, "Seasons"),
        button("New season", () => newSeason(session), "primary"),
      ),
      note("A league for a class, an office or a family: everyone plays everyone twice, and parlor keeps the table."),
      own.length > 0 && panel("Yours", entries(own.map(line))),
      panel(
        "On this server",
        entries(seasons.filter(({ mine }) => !mine).map(line), "There are no other seasons."),
        codeForm("season"),
      ),
    ];
  }

  return { title: () => "Seasons", view };
}
