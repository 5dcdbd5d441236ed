//! Screens as functions of state, and the words of the text protocol. No sockets, and no rules.

pub mod life;
pub mod shell;
pub mod text;
pub mod words;
