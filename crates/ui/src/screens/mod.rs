//! The full-screen interface: a stack of screens over one [`client::Link`].
//!
//! A screen draws what the [`AppContext`] knows, turns keys into requests, and returns a [`Transition`]. It passes a
//! refusal up with `?`, and the person reads it in a toast.

mod alerts;
mod app;
mod challenge;
mod choice;
mod context;
mod environment;
mod home;
mod input_guard;
mod leaderboard;
mod login;
mod new_table;
mod online;
mod open_code;
mod profile;
mod prompt;
mod replay;
mod rules;
mod screen;
mod seasons;
mod start;
mod table;
mod toast;

pub use app::{App, HelloResult};
pub use environment::Environment;
pub use replay::ReplayScreen;

use context::{AppContext, ScreenTopic};
use screen::{ComponentScreen, Screen, ScreenKind, Transition};
