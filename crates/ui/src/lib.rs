//! Screens as functions of state, and the words of the text protocol. No sockets, and no rules.

mod destination;
mod games;
pub mod life;
mod local_server;
pub mod narration;
mod repeated_move;
pub mod screens;
pub mod shell;
pub mod text;
mod timer;
mod widgets;
pub mod words;

pub use destination::Destination;
pub use local_server::LocalServer;
