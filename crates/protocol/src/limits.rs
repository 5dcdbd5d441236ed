//! The limits that a client can run into. `docs/protocol.md` lists them for people.

/// Bytes in a line or frame from a client.
pub const LINE: usize = 8 * 1024;
/// Characters in a player's name.
pub const NAME: usize = 24;
/// Characters in a chat message.
pub const CHAT: usize = 500;
/// Lines of chat that are kept for a table and those that follow it.
pub const CHAT_HISTORY: usize = 100;
/// Unfinished tables of one player.
pub const TABLES: usize = 64;
/// Tables and seasons that one connection watches. One more displaces the oldest.
pub const WATCHED: usize = 64;
/// Connections of one player.
pub const CONNECTIONS: usize = 256;
/// Bytes of messages that wait for a connection which does not read. More close it.
pub const UNREAD_BYTES: usize = 512 * 1024;
/// Messages that parlor's own clients hold until they are shown.
pub const UNREAD: usize = 1024;
/// Rows in a page of the lobby, those online, the seasons, a leaderboard or past games.
pub const PAGE: usize = 50;
/// Players whom one player has muted.
pub const MUTED: usize = 200;
/// Characters in a season's name.
pub const SEASON_NAME: usize = 60;
/// Entrants in a season.
pub const ENTRANTS: usize = 128;
/// Games in one fixture.
pub const FIXTURE_GAMES: u32 = 100;
/// Games in all fixtures of a season.
pub const SEASON_GAMES: usize = 100_000;
/// Unfinished seasons of one player.
pub const SEASONS: usize = 16;
