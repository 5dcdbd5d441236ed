// The built binary as a server on loopback, and players who reach it through its TCP door.

import { execFileSync, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const BINARY = process.env.PARLOR ?? fileURLToPath(new URL("../../../target/debug/parlor", import.meta.url));

export class Server {
  data = mkdtempSync(join(tmpdir(), "parlor-web-"));
  #process;
  flags;
  ports = { tcp: 0, http: 0 };

  /** Starts a server that ends with the test. */
  static async start(test, flags = {}) {
    const server = new Server();
    server.flags = { "--bot-delay": 0, "--rate-limit": 0, ...flags };
    test.after(async () => {
      await server.kill();
      rmSync(server.data, { recursive: true });
    });
    await server.run();
    return server;
  }

  get url() {
    return `http://127.0.0.1:${this.ports.http}`;
  }

  /** After a kill, this takes the same ports and data again. */
  async run() {
    const flags = { "--data": this.data, "--port": this.ports.tcp, "--http-port": this.ports.http, ...this.flags };
    this.#process = spawn(BINARY, ["serve", ...Object.entries(flags).flat(2).map(String)], {
      env: { PARLOR_SSH_PORT: "off" },
    });
    let log = "";
    this.#process.stderr.on("data", (text) => (log += text));
    for await (const line of createInterface(this.#process.stdout)) {
      if (line === "ready") return;
      const [, door, port] = line.match(/^listening (\w+) .*:(\d+)$/);
      this.ports[door] = Number(port);
    }
    throw new Error(`the server did not start: ${log}`);
  }

  async kill() {
    if (this.#process.kill("SIGKILL")) await once(this.#process, "exit");
  }

  /** Runs a command of `parlor admin`. */
  admin(...words) {
    execFileSync(BINARY, ["admin", ...words, "--data", this.data]);
  }

  async player(name, token) {
    const player = new Player(connect(this.ports.tcp, "127.0.0.1"));
    ({ token: player.token } = await player.ask("hello", { protocol: 1, name, token }));
    return player;
  }
}

class Player {
  #socket;
  #events = new EventEmitter();
  #id = 0;
  states = new Map();
  chat = [];

  constructor(socket) {
    this.#socket = socket.setNoDelay();
    createInterface(socket)
      .on("line", (line) => line.startsWith("{") && this.#receive(JSON.parse(line)))
      .on("error", () => {}); // Tests kill the server under it.
  }

  #receive(message) {
    if (message.type === "state") this.states.set(message.table, message);
    if (message.type === "chat") this.chat.push(message);
    this.#events.emit(`answer ${message.id}`, message);
    this.#events.emit("news");
  }

  async ask(type, fields) {
    const id = ++this.#id;
    this.#socket.write(`${JSON.stringify({ id, type, ...fields })}\n`);
    const [answer] = await once(this.#events, `answer ${id}`);
    if (answer.type === "error") throw new Error(`${type} was refused: ${answer.message}`);
    return answer;
  }

  disconnect() {
    this.#socket.destroy();
  }

  async create(fields) {
    return (await this.ask("create", fields)).table;
  }

  /** Waits until `find` returns something, and returns that. */
  async until(find) {
    while (!find()) await once(this.#events, "news", { signal: AbortSignal.timeout(30_000) });
    return find();
  }

  /** Waits for a state of the game at `seq` or later. */
  at(table, seq) {
    return this.until(() => [this.states.get(table)].find((state) => state?.view && state.seq >= seq));
  }

  /** Waits for a state of any table that `matches`. */
  state(matches) {
    return this.until(() => [...this.states.values()].find(matches));
  }

  /** Makes a move, the first legal one unless told, and returns the state after it. */
  async move({ table, seq, legal }, move = legal[0]) {
    await this.ask("move", { table, seq, move });
    return this.at(table, seq + 1);
  }
}
