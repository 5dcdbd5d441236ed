//! Line mode, as a person meets it: at the TCP door, and through `parlor`, `join`, `play`, `replay` and `verify`.

mod commands;
mod crooked;
mod games;
mod lobby;
mod records;
mod remote;
mod seasons;
pub mod typist;
