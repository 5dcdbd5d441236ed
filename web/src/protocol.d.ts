// The parts of the protocol that this client uses. `crates/protocol` defines them, and /api/schema.json describes them.

export type Value = boolean | number | string;
export type Options = Record<string, Value>;
export type Status = "waiting" | "playing" | "over";

export type OptionInfo = { name: string; label: string; help: string; default: Value } & (
  { type: "boolean" } | { type: "integer"; min: number; max: number } | { type: "choice"; choices: string[] }
);

export interface GameInfo {
  game: string;
  title: string;
  rules: string;
  min_seats: number;
  max_seats: number;
  bots: string[];
  options: OptionInfo[];
  presets: { name: string; help: string; options: Options }[];
}

export interface Player {
  name: string;
  bot: boolean;
  connected: boolean;
  resigned: boolean;
  awaited?: boolean;
}

export interface Move {
  seat: number;
  move: string;
  timeout?: boolean;
}

export interface GameResult {
  winners: number[];
  reason: string;
  secret: string | null;
}

export interface Listing {
  table: string;
  game: string;
  status: Status;
  seats: number;
  players: Player[];
  options: Options;
}

export interface State extends Listing {
  seq: number;
  you: number | null;
  turn: number | null;
  clock_ms: number | null;
  seal: string | null;
  view: unknown;
  legal: string[];
  last: Move | null;
  result: GameResult | null;
  next?: string;
  private?: boolean;
  match?: { to: number; deal: number; scores: number[]; winners: number[] };
  season?: { season: string; name: string; round: number };
}

export interface Replay {
  record: {
    table: string;
    game: string;
    options: Options;
    players: string[];
    bots: boolean[];
    ended: string;
    seal: string | null;
    moves: Move[];
    result: GameResult;
  };
  frames: { last: Move | null; turn: number | null; views: unknown[] }[];
}

export interface Rating {
  name: string;
  bot: boolean;
  game: string;
  rating: number;
  provisional: boolean;
  rated_games: number;
  won: number;
  drawn: number;
  lost: number;
}

export interface PastGame {
  table: string | null;
  game: string;
  ended: string;
  opponents: string[];
  verdict: "won" | "drawn" | "lost" | "void";
  reason: string;
  rating: number | null;
}

export interface Profile {
  name: string;
  bot: boolean;
  joined: string;
  ratings: Rating[];
  past: PastGame[];
  older: number | null;
}

export interface Fixture {
  home: string;
  away: string;
  table: string | null;
  home_score: number | null;
  away_score: number | null;
  outcome: string | null;
}

export interface Standing {
  position: number;
  team: string;
  played: number;
  won: number;
  drawn: number;
  lost: number;
  points: number;
}

interface SeasonHead {
  season: string;
  name: string;
  game: string;
  status: Status;
  creator: string;
}

export interface SeasonListing extends SeasonHead {
  entrants: number;
  mine: boolean;
}

export interface Season extends SeasonHead {
  options: Options;
  points: [number, number, number];
  deadline: number;
  round: number | null;
  deadline_ms: number | null;
  entrants: { name: string; bot: boolean; connected: boolean; withdrawn: boolean }[];
  rounds: { round: number; matches: Fixture[]; bye: string | null }[];
  standings: Standing[];
}

export interface Welcome {
  name: string;
  token: string;
  ended?: PastGame[];
  muted?: string[];
}

type Door = { host: string; port: number; loopback: boolean } | null;

export interface ServerInfo {
  version: string;
  doors: { tcp: Door; http: Door; ssh: Door; url: string | null };
  invitation: boolean;
}

export interface Lobby {
  tables: Listing[];
  total: number;
}

export interface Chat {
  table: string;
  from: string;
  text: string;
}

type Done = object;
type Table = { table: string };
type Setup = { game: string; bots: string[]; options: Options; private: boolean };

/** For each request: its fields, and what its `ok` carries. */
export interface Requests {
  hello: [{ protocol: 1; name?: string; token?: string; invitation?: string }, Welcome];
  ping: [object, Done];
  server: [object, ServerInfo];
  rename: [{ name: string }, Welcome];
  link: [object, { code: string; seconds: number }];
  redeem: [{ code: string }, Welcome];
  mute: [{ name: string; on: boolean }, { muted: string[] }];
  games: [object, { games: GameInfo[] }];
  tables: [{ offset: number }, Lobby];
  follow_lobby: [{ on: boolean }, Done];
  create: [Setup & { seats: number; bots_first: boolean }, Table];
  join: [Table, Done];
  add_bot: [Table & { bot: string }, Done];
  remove: [Table & { seat: number }, Done];
  start: [Table, Done];
  rematch: [Table, Table];
  watch: [Table, Done];
  move: [Table & { seq: number; move: string }, Done];
  hint: [Table, { move: string }];
  leave: [Table & { resign: boolean }, Done];
  chat: [Table & { text: string }, Done];
  leaderboard: [{ game: string; offset: number }, { leaders: Rating[]; more: boolean }];
  profile: [{ name?: string; before?: number }, Profile];
  seasons: [object, { seasons: SeasonListing[] }];
  create_season: [
    Setup & { name: string; play: boolean; ready_check: boolean; points: number[]; deadline: number },
    { season: string },
  ];
  join_season: [{ season: string }, Done];
  start_season: [{ season: string }, Done];
  close_season: [{ season: string }, Done];
  season: [{ season: string; follow: boolean }, Season];
  withdraw: [{ season: string; name: string }, Done];
  set_deadline: [{ season: string; deadline: number }, Done];
}

/** The messages that nobody asked for, by their type. */
export interface Pushes {
  state: State;
  chat: Chat;
  lobby: Lobby;
  season_changed: { season: string };
  notice: { table: string | null; text: string };
}
