// Who the player is, and what the server has said about their tables. It signs in again after every lost connection.

/** @import { Chat, GameInfo, Pushes, Requests, ServerInfo, State, Welcome } from "../protocol.js" */
import { ROOT } from "../lib/router.js";
import { recall, remember, whenChanged } from "../lib/storage.js";
import { Socket, offline, refusedAs } from "./socket.js";

/** How long a request waits for a connection before it is refused as `offline`. */
const CONNECT_MS = 10_000;
const KEPT_CHAT = 200;
const KEPT_TOKENS = 3;

/**
 * @typedef {{ name: string, token: string, former?: string[] }} Identity
 *   `former` are tokens that were refused. The server may only have been started on the wrong data for a while.
 * @typedef {Pushes & { open: void, ready: Welcome, change: void }} Events
 *   `ready` comes after each sign-in, and `change` after anything that a page might show.
 */

const storedIdentity = () => recall("player", /** @type {Identity | null} */ (null));

export class Session {
  me = storedIdentity();
  /** Why the stored player could not come back. */
  turnedAway = /** @type {unknown} */ (null);
  /** Whether the server knows who this is. */
  ready = false;
  /** Whether the connection is being mended. */
  lost = false;
  /** @type {ServerInfo | null} */
  server = null;
  /** @type {GameInfo[]} */
  games = [];
  /** @type {string[]} */
  muted = [];
  /** @type {(Chat & { number: number })[]} at all tables, the oldest first */
  chat = [];
  /** @type {Map<string, State>} the unfinished tables at which the player has a seat */
  tables = new Map();

  #events = new EventTarget();
  #socket = new Socket(`${location.origin.replace("http", "ws")}${ROOT}ws`, {
    opened: () => this.#opened(),
    lost: (failures) => {
      this.ready = false;
      // The server hangs up on a visitor who has given no name for a minute, which is no outage.
      this.lost = this.me !== null || failures > 1;
      this.#emit("change", undefined);
    },
    pushed: (message) => {
      if (message.type === "state") this.#track(message);
      if (message.type === "chat") this.#hear(message);
      this.#emit(message.type, message);
      this.#emit("change", undefined);
    },
  });

  constructor() {
    whenChanged("player", () => storedIdentity()?.token !== this.me?.token && location.reload());
  }

  /**
   * @template {keyof Events} T
   * @param {T} type
   * @param {(detail: Events[T]) => unknown} listener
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
   * @template {keyof Requests} T
   * @param {T} type
   * @param {Requests[T][0]} fields
   */
  async ask(type, fields) {
    if (!this.ready) await this.#next("ready");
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
    if (!this.#socket.open) await this.#next("open");
    await this.#enter(this.#socket.ask("hello", { protocol: 1, name, invitation }));
  }

  /**
   * Becomes an existing player.
   * @param {string} secret a link code, or the player's token
   */
  async adopt(secret) {
    if (!this.#socket.open) await this.#next("open");
    try {
      await this.#enter(this.#socket.ask("redeem", { code: secret }));
    } catch (error) {
      if (this.ready || !refusedAs(error, "bad_token", "not_found")) throw error;
      await this.#enter(this.#socket.ask("hello", { protocol: 1, token: secret })).catch(() => Promise.reject(error));
    }
  }

  /** @param {string} name */
  async rename(name) {
    const welcome = await this.ask("rename", { name });
    this.#keep({ name: welcome.name, token: this.me?.token ?? welcome.token });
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
    remember("player", null);
    location.assign(ROOT);
  }

  async #opened() {
    try {
      // Sent together, so that coming back takes one round trip.
      [this.server] = await Promise.all([this.#socket.ask("server", {}), this.me && this.#resume(this.me)]);
    } catch (error) {
      if (refusedAs(error, "offline")) return;
      if (refusedAs(error, "limit", "unavailable")) return this.#socket.reset();
      this.turnedAway = error;
      this.me = null;
    }
    this.#socket.settle();
    this.lost = false;
    this.#emit("open", undefined);
    this.#emit("change", undefined);
  }

  /** @param {Identity} identity */
  async #resume({ name, token, former = [] }) {
    for (const each of [token, ...former]) {
      try {
        return await this.#enter(this.#socket.ask("hello", { protocol: 1, token: each }));
      } catch (error) {
        if (!refusedAs(error, "bad_token")) throw error;
      }
    }
    // A name that never played is freed after a day.
    await this.#enter(this.#socket.ask("hello", { protocol: 1, name }));
  }

  /** @param {Promise<Welcome>} greeting */
  async #enter(greeting) {
    const catalog = this.#socket.ask("games", {});
    catalog.catch(() => {}); // It fails whenever the greeting does, which says why.
    const welcome = await greeting;
    this.tables.clear();
    this.#keep(welcome);
    this.muted = welcome.muted ?? [];
    try {
      this.games = (await catalog).games;
    } catch (error) {
      if (!refusedAs(error, "offline")) this.#socket.reset();
      throw offline();
    }
    this.ready = true;
    this.#emit("ready", welcome);
    this.#emit("change", undefined);
  }

  /** @param {Identity} identity */
  #keep({ name, token }) {
    const before = storedIdentity();
    const former = before ? [before.token, ...(before.former ?? [])].filter((each) => each !== token) : [];
    this.me = { name, token, former: former.slice(0, KEPT_TOKENS) };
    remember("player", this.me);
  }

  /** @param {State} state */
  #track(state) {
    const seated = state.you !== null && state.status !== "over" && !state.players[state.you].resigned;
    if (seated) this.tables.set(state.table, state);
    else this.tables.delete(state.table);
  }

  /** @param {Chat} message */
  #hear(message) {
    const number = (this.chat.at(-1)?.number ?? 0) + 1;
    this.chat = [...this.chat.slice(1 - KEPT_CHAT), { ...message, number }];
  }

  /** @param {"open" | "ready"} type */
  #next(type) {
    return new Promise((resolve, reject) => {
      const signal = AbortSignal.timeout(CONNECT_MS);
      this.on(type, resolve, signal);
      signal.onabort = () => reject(offline());
    });
  }

  /**
   * @template {keyof Events} T
   * @param {T} type
   * @param {Events[T]} detail
   */
  #emit(type, detail) {
    this.#events.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
