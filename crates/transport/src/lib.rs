//! A connection's bytes as lines or WebSocket frames, and the JSON conversation on them.
//!
//! Every move passes through here, so this crate is compiled for speed, and the doors round it for size. That holds only
//! for what is neither generic nor `async`, which is why a conversation is begun by a plain function.

mod closing;
mod frames;
mod json;
mod json_lines;
mod lines;
mod telnet;
mod websocket;

pub use closing::{CLOSE_TIMEOUT, SLOW_REQUEST, hang_up, or_ended, probe_for_reset};
pub use frames::Frames;
pub use json::Transport;
pub use json_lines::JsonLines;
pub use lines::{Lines, Received};
pub use websocket::{MaybeTlsStream, spawn_websocket};
