// Starts the client: picks the page for the address, and draws it inside the frame whenever something changes.

/** @import { Context, Page } from "./page.js" */
import { find, render } from "./lib/dom.js";
import { toast } from "./lib/notify.js";
import { here, onNavigation } from "./lib/router.js";
import { sentence } from "./lib/words.js";
import { Session } from "./net/session.js";
import { leadersPage } from "./pages/leaders.js";
import { lobbyPage } from "./pages/lobby.js";
import { playerPage } from "./pages/player.js";
import { replayPage } from "./pages/replay.js";
import { seasonPage } from "./pages/season.js";
import { seasonsPage } from "./pages/seasons.js";
import { applyTheme, settingsPage } from "./pages/settings.js";
import { tablePage } from "./pages/table.js";
import { welcomePage } from "./pages/welcome.js";
import { frame, tabTitle, tellEnded } from "./parts/frame.js";
import { deadEnd } from "./parts/widgets.js";
import { keepSeal } from "./table/seal.js";

/** @type {Map<string, (context: Context) => Page>} by the first part of the path */
const PAGES = new Map(
  Object.entries({
    "": lobbyPage,
    t: tablePage,
    r: replayPage,
    s: seasonPage,
    seasons: seasonsPage,
    leaders: leadersPage,
    player: playerPage,
    settings: settingsPage,
  }),
);

/** @type {Page} */
const MISSING = { title: () => "Not found", view: () => deadEnd("There is no such page.") };

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
const session = new Session();
let visit = { number: 0, page: MISSING, player: session.me?.token, leaving: new AbortController() };

function redraw() {
  render(app, frame(session, visit.number, visit.page.view()));
  const title = tabTitle(session, visit.page.title());
  if (document.title !== title) document.title = title;
}

function open() {
  visit.leaving.abort();
  const { section, code, query } = here();
  const leaving = new AbortController();
  const wanted = PAGES.get(section);
  // A replay is for anyone who has its link.
  const make = wanted && !session.me && wanted !== replayPage ? welcomePage : wanted;
  const page = make?.({ session, code, query, signal: leaving.signal, redraw }) ?? MISSING;
  visit = { number: visit.number + 1, page, player: session.me?.token, leaving };
  redraw();
  scrollTo(0, 0);
  (find("main [autofocus]") ?? find("main"))?.focus({ preventScroll: true });
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  const typing = event.target instanceof Element && event.target.closest("input, select, textarea, dialog");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  if (visit.page.key?.(event.key.length === 1 ? event.key.toLowerCase() : event.key, event)) event.preventDefault();
}

session.on("change", () => (visit.player === session.me?.token ? redraw() : open()));
session.on("state", keepSeal);
session.on("notice", ({ text }) => session.me && toast(sentence(text)));
session.on("ready", ({ ended = [] }) => tellEnded(session, ended));
addEventListener("keydown", shortcut);
onNavigation(open);
applyTheme();
open();
