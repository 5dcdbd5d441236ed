// Pairs each request with its reply, which the schema cannot say.

import type * as protocol from "../protocol.js";

type Ok<Field extends string> = Extract<protocol.Answer, Record<Field, unknown>>;

interface Replies {
  hello: protocol.Welcome;
  rename: protocol.Welcome;
  redeem: protocol.Welcome;
  server: protocol.ServerInfo;
  link: Ok<"seconds">;
  mute: Ok<"muted">;
  games: { games: protocol.GameInfo[] };
  tables: protocol.Lobby;
  create: Ok<"table">;
  online: protocol.Online;
  challenge: Ok<"table">;
  quick: Ok<"table">;
  history: protocol.History;
  rematch: Ok<"table">;
  hint: Ok<"move">;
  replay: Ok<"frames">;
  leaderboard: protocol.Leaderboard;
  profile: protocol.Profile;
  rating_history: { points: protocol.RatingPoint[] };
  seasons: Ok<"seasons">;
  create_season: Ok<"season">;
  season: protocol.Season;
}

export type RequestType = protocol.ClientMessage["type"];
export type Fields<T extends RequestType> = Omit<Extract<protocol.ClientMessage, { type: T }>, "id" | "type">;
export type Reply<T extends RequestType> = T extends keyof Replies ? Replies[T] : object;

/** The messages that nobody asked for, by their type. */
export type Pushes = { [Message in protocol.Push as Message["type"]]: Message };
