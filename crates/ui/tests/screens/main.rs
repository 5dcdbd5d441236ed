//! The full-screen interface, driven by keys against a scripted server, and line mode against the same.
//!
//! Each picture is kept at 80x24 and at a large size. `INSTA_UPDATE=always cargo test -p parlor-ui` takes new ones.

mod connect4;
mod every_game;
mod home;
mod line_mode;
mod moves;
mod people;
mod pictures;
mod seasons;
mod slips;
mod stage;
mod table;
