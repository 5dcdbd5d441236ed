// A finished game with all hands open, forwards and backwards. It is fetched over HTTP, so a visitor needs no name.

/** @import { Board, Scene } from "../games/game.js" */
/** @import { Context, Page } from "../page.js" */
/** @import { GameInfo, Replay } from "../protocol.js" */
import { GAMES } from "../games/all.js";
import { find, h } from "../lib/dom.js";
import { explain } from "../lib/notify.js";
import { paths } from "../lib/router.js";
import { list, moment } from "../lib/words.js";
import { offline } from "../net/socket.js";
import { rulesInForce } from "../parts/options.js";
import { shareBox } from "../parts/share.js";
import { button, deadEnd, loading, note, panel } from "../parts/widgets.js";
import { sealNote } from "../table/seal.js";
import { lastMove, outcome } from "../table/story.js";

const STEP_MS = 900;

/** @param {string} path under `/api/` */
async function get(path) {
  const response = await fetch(paths.api(path)).catch(() => Promise.reject(offline()));
  const body = await response.json().catch(() => ({ message: `The server answered ${response.status}` }));
  if (!response.ok) throw new Error(body.message);
  return body;
}

/**
 * @param {Context} context
 * @returns {Page}
 */
export function replayPage(context) {
  /** @type {Page} */
  let shown = { title: () => "Replay", view: loading };
  const fail = (/** @type {string} */ why) => ({ title: () => "Replay", view: () => deadEnd(why) });

  /** @param {[Replay, { games: GameInfo[] }]} answers */
  function loaded([replay, { games }]) {
    if (replay.frames.length === 0) return fail("This table was closed before its game began.");
    return viewer(
      context,
      replay,
      games.find(({ game }) => game === replay.record.game),
    );
  }

  Promise.all([get(`tables/${context.code}/replay`), get("games")])
    .then(loaded, (error) => fail(explain(error)))
    .then((page) => {
      shown = page;
      context.redraw();
    });

  return { title: () => shown.title(), view: () => shown.view(), key: (key, event) => !!shown.key?.(key, event) };
}

/**
 * @param {Replay} replay
 * @returns {Scene[]}
 */
function scenesOf({ record, frames }) {
  const resignedAt = record.players.map((_, seat) =>
    record.moves.findIndex((made) => made.seat === seat && made.move === "resign"),
  );
  return frames.map(({ last, turn, views }, step) => ({
    view: views[0],
    open: views,
    players: record.players.map((name, seat) => ({
      name,
      bot: record.bots[seat],
      connected: true,
      resigned: resignedAt[seat] >= 0 && step > resignedAt[seat],
    })),
    you: null,
    turn,
    legal: [],
    last,
    result: step === frames.length - 1 ? record.result : null,
  }));
}

/**
 * @param {Context} context
 * @param {Replay} replay
 * @param {GameInfo | undefined} info
 * @returns {Page}
 */
function viewer({ session, signal, redraw }, replay, info) {
  const { record } = replay;
  const game = GAMES[record.game];
  /** @type {Board} */
  const board = game.board({ move: () => {}, redraw });
  const scenes = scenesOf(replay);
  const story = scenes.map((scene, step) => lastMove(game, scene, scenes[step - 1] ?? null) || "The start.");
  const end = scenes.length - 1;
  let step = 0;
  let player = 0;

  /** @param {number} wanted */
  function show(wanted) {
    const next = Math.min(Math.max(wanted, 0), end);
    const animate = next === step + 1 ? board.transition(scenes[step], scenes[next]) : null;
    step = next;
    if (step === end) pause();
    redraw();
    animate?.();
    const [moves, current] = [find(".steps"), find(".steps [aria-current]")];
    if (moves && current) moves.scrollTop = current.offsetTop - moves.clientHeight / 2;
  }

  function pause() {
    clearInterval(player);
    player = 0;
  }
  signal.addEventListener("abort", pause);

  /** @param {number} wanted */
  function jump(wanted) {
    pause();
    show(wanted);
  }

  function toggle() {
    if (player) return jump(step);
    player = setInterval(() => show(step + 1), STEP_MS);
    show(step === end ? 0 : step + 1);
  }

  const controls = () =>
    h(
      "div.transport",
      null,
      h("input", {
        type: "range",
        min: 0,
        max: end,
        value: step,
        "aria-label": "Move",
        oninput: (event) => jump(Number(event.target.value)),
      }),
      button("«", () => jump(0), "", "Go to the start"),
      button("‹", () => jump(step - 1), "", "Previous move"),
      h("button.button.primary", { onclick: toggle }, player ? "Pause" : "Play"),
      button("›", () => jump(step + 1), "", "Next move"),
      button("»", () => jump(end), "", "Go to the end"),
    );

  function status() {
    const [heading, why] = step === end ? outcome(game, scenes[end]) : [`Move ${step} of ${end}`, ""];
    return h(
      "div.status",
      { "aria-live": "polite" },
      h("h2", null, heading),
      h("div.lately", null, h("p", null, `${story[step]} ${why}`)),
    );
  }

  /** @type {(text: string, index: number) => ReturnType<typeof h>} */
  const storyLine = (text, index) =>
    h(
      "li",
      null,
      h(
        "button",
        { "aria-current": index === step, tabindex: index === step ? 0 : -1, onclick: () => jump(index) },
        text,
      ),
    );

  const view = () =>
    h(
      "div.table",
      null,
      h(
        "section.felt",
        { "aria-label": "Table", "data-seq": step },
        controls(),
        board.view(scenes[step], status(), null),
      ),
      h(
        "div.side",
        null,
        h(
          "section.panel.about",
          null,
          h("h1", null, `${info?.title ?? record.game}: replay`),
          note(`${list(record.players)} · ${moment(record.ended)}`),
          rulesInForce(info, record.options),
          shareBox(session, "Link to this replay", paths.replay(record.table)),
          sealNote(record),
          note(
            h(
              "a",
              { href: paths.api(`tables/${record.table}/record`), download: `${record.table}.json` },
              "Download the record",
            ),
            " to check every move with ",
            h("code", null, "parlor verify"),
          ),
        ),
        panel("Moves", h("div.steps", null, h("ol", { start: 0 }, story.map(storyLine)))),
      ),
    );

  /** @param {string} key */
  function key(key) {
    const wanted = { ArrowLeft: step - 1, ArrowRight: step + 1, Home: 0, End: end }[key];
    if (wanted !== undefined) jump(wanted);
    return wanted !== undefined;
  }

  return { title: () => `Replay: ${list(record.players)}`, view, key };
}
