// One table as a page follows it: watches it on every connection, takes up its invitation, fetches what was missed,
// and moves on to a match's next deal.

/** @import { PageContext } from "../page.js" */
/** @import { ChatLine, State } from "../protocol.js" */
import { GAMES } from "../games/all.js";
import { isTyping } from "../lib/dom.js";
import { errorText, showError } from "../lib/notify.js";
import { navigate, paths } from "../lib/router.js";
import { refusedAs } from "../net/socket.js";
import { isInGame, nextDeal } from "../net/states.js";
import { houseRules } from "../ui/options.js";
import { GameController } from "./controller.js";

/** Long enough to read a deal's result, and short beside the next deal's clock, which is running. */
const NEXT_DEAL_MS = 4000;
const RETRY_MS = 1000;

/**
 * @typedef {object} TableListener
 * @property {(state: State) => void} loaded the first state has come
 * @property {(lines: ChatLine[]) => void} chatFetched what was said before the visitor came, or came back
 */

export class FollowedTable {
  /** @type {State | null} */
  state = null;
  /** @type {GameController | null} once the game has begun */
  controller = null;
  loadError = "";
  /** Why a free seat is not offered to this visitor. */
  keptOut = "";

  #context;
  #listener;
  /** Only the first state can seat the visitor: someone who is removed, or leaves, stays out. */
  #invited;
  /** Whether anything may have been said or played unseen. */
  #needsHistory = true;
  #nextDealTimer = 0;

  /**
   * @param {PageContext} context
   * @param {TableListener} listener
   */
  constructor(context, listener) {
    const { session, code, query, signal } = context;
    this.#context = context;
    this.#listener = listener;
    this.#invited = !query.has("watch");
    session.on("state", (state) => state.table === code && this.#receive(state), signal);
    // The history has each line of chat under its sender's present name.
    session.on("renamed", () => this.#fetchHistory(), signal);
    session.whenReady(() => this.#watch(), signal);
    signal.addEventListener("abort", () => {
      clearTimeout(this.#nextDealTimer);
      const onlyWatches = this.state && !isInGame(this.state);
      if (session.ready && onlyWatches) session.ask("leave", { table: code, resign: false }).catch(() => {});
    });
  }

  async sit() {
    const { session, code, redraw } = this.#context;
    try {
      await session.ask("join", { table: code });
    } catch (error) {
      if (refusedAs(error, "not_allowed")) this.keptOut = errorText(error);
      else if (!refusedAs(error, "table_full")) showError(error);
      redraw();
    }
  }

  async resign() {
    await this.#context.session.ask("leave", { table: this.#context.code, resign: true });
    // Whoever leaves is sent nothing more, unless they watch.
    await this.#watch();
  }

  /** @param {State} state */
  #receive(state) {
    const before = this.state;
    const next = nextDeal(state);
    if (next) {
      const moveOn = () => navigate(paths.watch(next), { replace: true });
      // A link to an earlier deal leads straight on.
      if (!before) return moveOn();
      this.#nextDealTimer ||= setTimeout(moveOn, NEXT_DEAL_MS);
    }

    this.state = state;
    if (!before) this.#listener.loaded(state);
    if (this.#invited) this.#acceptInvitation(state);
    if (this.#needsHistory || (before && hasNewName(before, state))) this.#fetchHistory();
    if (before && before.you !== null && state.you === null) {
      this.keptOut = "You no longer have a seat at this table.";
      this.#watch();
    }
    if (this.controller) this.controller.update(state);
    else if (state.view) {
      this.controller = new GameController(this.#context, GAMES[state.game], state);
      if (!isTyping()) scrollTo(0, 0);
    }
  }

  /** @param {State} state */
  #acceptInvitation({ status, you, players, seats, game, options }) {
    this.#invited = false;
    // House rules are shown first, since sitting down may start the game.
    const plain = houseRules(this.#context.session.game(game), options).length === 0;
    if (status === "waiting" && you === null && players.length < seats && plain) this.sit();
  }

  async #watch() {
    const { session, code: table, signal, redraw } = this.#context;
    if (signal.aborted) return;
    this.#needsHistory = true;
    try {
      await session.ask("watch", { table });
      this.loadError = "";
    } catch (error) {
      if (refusedAs(error, "offline")) return;
      if (refusedAs(error, "unavailable", "limit")) setTimeout(() => this.#watch(), RETRY_MS);
      if (!refusedAs(error, "unavailable")) this.loadError = errorText(error);
    }
    redraw();
  }

  async #fetchHistory() {
    const { session, code: table, signal, redraw } = this.#context;
    if (signal.aborted) return;
    this.#needsHistory = false;
    try {
      const { moves, chat } = await session.ask("history", { table });
      this.controller?.addHistory(moves);
      if (!signal.aborted) this.#listener.chatFetched(chat);
      redraw();
    } catch (error) {
      if (refusedAs(error, "unavailable", "limit")) setTimeout(() => this.#fetchHistory(), RETRY_MS);
      else if (!refusedAs(error, "offline", "not_seated")) showError(error);
    }
  }
}

/** @type {(before: State, after: State) => boolean} */
const hasNewName = (before, { players }) =>
  players.length === before.players.length && players.some(({ name }, seat) => name !== before.players[seat].name);
