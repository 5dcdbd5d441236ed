// Who the player is, and what the server has said about their tables. It signs in again after every lost connection.

/** @import { GameInfo, ServerInfo, State, Welcome } from "../protocol.js" */
/** @import { Fields, Pushes, RequestType } from "./messages.js" */
import { withDistinctNames } from "../lib/names.js";
import { ROOT } from "../lib/router.js";
import { readStored, writeStored, onStoredChange } from "../lib/storage.js";
import { Socket, offlineError, refusedAs } from "./socket.js";
import { isInGame } from "./states.js";

/** How long a request waits for a connection before it is refused as `offline`. */
const CONNECT_MS = 10_000;
const MAX_OLD_TOKENS = 3;

/**
 * @typedef {{ name: string, token: string, former?: string[] }} Credentials
 *   `former` are tokens that were refused. The server may only have been started on the wrong data for a while.
 * @typedef {{ before: State | undefined, after: State }} TableChange
 * @typedef {Pushes & { open: void, ready: Welcome, own_table: TableChange, change: void }} SessionEvents
 *   `ready` comes after each sign-in, `own_table` with each state that changes `tables`, and `change`
 *   after anything that a page might show.
 */

const storedCredentials = () => readStored("player", /** @type {Credentials | null} */ (null));

export class Session {
  me = storedCredentials();
  /** Why the stored player could not sign in. */
  signInError = /** @type {unknown} */ (null);
  /** Whether the server knows who this is. */
  ready = false;
  /** Whether the connection is down. */
  reconnecting = false;
  /** @type {ServerInfo | null} */
  server = null;
  /** @type {GameInfo[]} */
  games = [];
  /** @type {string[]} */
  muted = [];
  /** @type {Map<string, State>} the unfinished tables at which the player has a seat */
  tables = new Map();

  #events = new EventTarget();
  #socket = new Socket(`${location.origin.replace("http", "ws")}${ROOT}ws`, {
    opened: () => this.#opened(),
    lost: (failures) => {
      this.ready = false;
      // The server hangs up on a visitor who has given no name for a minute, which is no outage.
      this.reconnecting = this.me !== null || failures > 1;
      this.#emit("change", undefined);
    },
    pushed: (received) => {
      const message = received.type === "state" ? withDistinctNames(received) : received;
      if (message.type === "state") this.#trackTable(message);
      if (message.type === "renamed" && this.me) this.#saveCredentials({ ...this.me, name: message.name });
      this.#emit(message.type, message);
      this.#emit("change", undefined);
    },
  });

  constructor() {
    onStoredChange("player", () => storedCredentials()?.token !== this.me?.token && location.reload());
  }

  /**
   * @template {keyof SessionEvents} T
   * @param {T} type
   * @param {(detail: SessionEvents[T]) => unknown} listener
   * @param {AbortSignal} [signal] ends the listening
   */
  on(type, listener, signal) {
    this.#events.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail), { signal });
  }

  /**
   * Runs `action` now if the player is signed in, and again on each new connection, which follows and watches nothing.
   * @param {() => unknown} action
   * @param {AbortSignal} signal
   */
  whenReady(action, signal) {
    this.on("ready", action, signal);
    if (this.ready) action();
  }

  /**
   * Asks as the player, waiting a while for the connection if it is down.
   * @template {RequestType} T
   * @param {T} type
   * @param {Fields<T>} fields
   */
  async ask(type, fields) {
    if (!this.ready) await this.#waitFor("ready");
    return this.#socket.ask(type, fields);
  }

  /** @param {string} name */
  game(name) {
    return this.games.find((info) => info.game === name);
  }

  /** @param {string} name of a game */
  title(name) {
    return this.game(name)?.title ?? name;
  }

  /**
   * @param {string} name
   * @param {string} [invitation]
   */
  async register(name, invitation) {
    if (!this.#socket.open) await this.#waitFor("open");
    await this.#signIn(this.#socket.ask("hello", { protocol: 1, name, invitation }));
  }

  /**
   * Becomes an existing player.
   * @param {string} secret a link code, or the player's token
   */
  async signInWith(secret) {
    if (!this.#socket.open) await this.#waitFor("open");
    try {
      await this.#signIn(this.#socket.ask("redeem", { code: secret }));
    } catch (error) {
      if (this.ready || !refusedAs(error, "bad_token", "not_found")) throw error;
      await this.#signIn(this.#socket.ask("hello", { protocol: 1, token: secret })).catch(() => Promise.reject(error));
    }
  }

  /** @param {string} name */
  async rename(name) {
    const welcome = await this.ask("rename", { name });
    this.#saveCredentials({ name: welcome.name, token: this.me?.token ?? welcome.token });
    this.#emit("change", undefined);
  }

  /**
   * @param {string} name
   * @param {boolean} on
   */
  async mute(name, on) {
    this.muted = (await this.ask("mute", { name, on })).muted;
    this.#emit("change", undefined);
  }

  signOut() {
    writeStored("player", null);
    location.assign(ROOT);
  }

  async #opened() {
    try {
      // Sent together, so that coming back takes one round trip.
      [this.server] = await Promise.all([this.#socket.ask("server", {}), this.me && this.#resume(this.me)]);
    } catch (error) {
      if (refusedAs(error, "offline")) return;
      if (refusedAs(error, "limit", "unavailable")) return this.#socket.reset();
      this.signInError = error;
      this.me = null;
    }
    this.#socket.resetBackoff();
    this.reconnecting = false;
    this.#emit("open", undefined);
    this.#emit("change", undefined);
  }

  /** @param {Credentials} identity */
  async #resume({ name, token, former = [] }) {
    for (const each of [token, ...former]) {
      try {
        return await this.#signIn(this.#socket.ask("hello", { protocol: 1, token: each }));
      } catch (error) {
        if (!refusedAs(error, "bad_token")) throw error;
      }
    }
    // A name that never played is freed after a day.
    await this.#signIn(this.#socket.ask("hello", { protocol: 1, name }));
  }

  /** @param {Promise<Welcome>} hello */
  async #signIn(hello) {
    const catalog = this.#socket.ask("games", {});
    catalog.catch(() => {}); // It fails whenever `hello` does, which says why.
    const welcome = await hello;
    this.tables.clear();
    this.#saveCredentials(welcome);
    this.muted = welcome.muted ?? [];
    try {
      this.games = (await catalog).games;
    } catch (error) {
      if (!refusedAs(error, "offline")) this.#socket.reset();
      throw offlineError();
    }
    this.ready = true;
    this.#emit("ready", welcome);
    this.#emit("change", undefined);
  }

  /** @param {Credentials} identity */
  #saveCredentials({ name, token }) {
    const before = storedCredentials();
    const former = before ? [before.token, ...(before.former ?? [])].filter((each) => each !== token) : [];
    this.me = { name, token, former: former.slice(0, MAX_OLD_TOKENS) };
    writeStored("player", this.me);
  }

  /** @param {State} state */
  #trackTable(state) {
    const before = this.tables.get(state.table);
    if (isInGame(state)) this.tables.set(state.table, state);
    else this.tables.delete(state.table);
    if (before || isInGame(state)) this.#emit("own_table", { before, after: state });
  }

  /** @param {"open" | "ready"} type */
  #waitFor(type) {
    return new Promise((resolve, reject) => {
      const signal = AbortSignal.timeout(CONNECT_MS);
      this.on(type, resolve, signal);
      signal.onabort = () => reject(offlineError());
    });
  }

  /**
   * @template {keyof SessionEvents} T
   * @param {T} type
   * @param {SessionEvents[T]} detail
   */
  #emit(type, detail) {
    this.#events.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
