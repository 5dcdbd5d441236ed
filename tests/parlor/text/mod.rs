//! Line mode, as a person meets it: at the TCP door, and through `parlor`, `join`, `play`, `replay` and `verify`.

mod commands;
mod games;
mod hostile_server;
mod lobby;
mod people;
mod records;
mod remote;
mod seasons;
pub mod text_client;
