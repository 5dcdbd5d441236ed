// What surrounds every page: the navigation, the state of the connection, and calls to the player's other tables.

/** @import { Child } from "../lib/dom.js" */
/** @import { Session } from "../net/session.js" */
/** @import { PastGame, State } from "../protocol.js" */
import { h } from "../lib/dom.js";
import { complain, toast } from "../lib/notify.js";
import { go, here, paths } from "../lib/router.js";
import { count, list } from "../lib/words.js";
import { againstBots, isAwaited, opponents } from "../table/players.js";
import { button } from "./widgets.js";

const MOST_CALLS = 2;

/**
 * @param {Session} session
 * @param {number} visit differs for each page shown, so that none inherits another's elements
 * @param {Child} content
 */
export function frame(session, visit, content) {
  const { section, code } = here();
  /** @type {(href: string, text: string, sections: string[]) => Child} */
  const link = (href, text, sections) => h("a", { href, "aria-current": sections.includes(section) && "page" }, text);
  const calls = [...session.tables.values()].filter((state) => state.table !== code && isCalling(state));
  return [
    h(
      "header.top",
      null,
      h("a.brand", { href: paths.lobby }, "parlor"),
      session.me &&
        h(
          "nav",
          { "aria-label": "Main" },
          link(paths.lobby, "Play", [""]),
          link(paths.seasons, "Seasons", ["seasons", "s"]),
          link(paths.leaders(), "Leaders", ["leaders"]),
          link(paths.settings, session.me.name, ["settings"]),
        ),
    ),
    h(
      "aside.calls",
      { "aria-label": "Notices", "aria-live": "polite" },
      session.lost && h("p.call.lost", { key: "lost" }, "No connection. Trying again…"),
      calls.slice(0, MOST_CALLS).map((state) => call(session, state)),
    ),
    h("main", { key: visit, tabindex: -1 }, content),
  ];
}

/**
 * Whether someone, or a clock, waits for the player. Bots wait without complaint.
 * @param {State} state
 */
const isCalling = (state) =>
  isAwaited(state) || (state.legal.length > 0 && (state.clock_ms !== null || !againstBots(state)));

/**
 * @param {Session} session
 * @param {State} state
 */
function call(session, state) {
  const { table, season } = state;
  const others = list(opponents(state));
  const visit = () => go(paths.table(table));
  const accept = () => session.ask("join", { table }).then(visit, complain);
  const decline = () => session.ask("leave", { table, resign: false }).catch(complain);
  /** @type {(text: string, ...buttons: Child[]) => Child} */
  const row = (text, ...buttons) => h("p.call", { key: table }, h("span", null, text), buttons);

  if (!isAwaited(state)) return row(`Your turn against ${others}.`, button("Go", visit, "primary"));
  if (season)
    return row(`${season.name}, round ${season.round}: you play ${others}.`, button("Ready", accept, "primary"));
  return row(`A rematch with ${others}?`, button("Accept", accept, "primary"), button("Decline", decline));
}

/**
 * @param {Session} session
 * @param {string} page the page's own title
 */
export function tabTitle(session, page) {
  const due = [...session.tables.values()].filter((state) => state.table === here().code || isCalling(state));
  const turn = due.some((state) => state.legal.length > 0);
  const call = turn ? "● Your turn" : due.some(isAwaited) && "● Your game is ready";
  return [call, page, "parlor"].filter(Boolean).join(" · ");
}

/**
 * @param {Session} session
 * @param {PastGame[]} ended while the player was away
 */
export function tellEnded(session, ended) {
  const unseen = ended.filter((past) => past.table !== here().code && past.verdict !== "void");
  if (unseen.length > 2) return toast(`${count(unseen.length, "game")} ended while you were away. See your profile.`);
  for (const { verdict, game, opponents } of unseen) {
    const verb = verdict === "drawn" ? "drew" : verdict;
    toast(`While you were away, you ${verb} at ${session.title(game)} against ${list(opponents)}.`);
  }
}
