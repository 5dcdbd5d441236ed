//! Keeps a bot to its own files, off the network, and within limits. `docs/bots.md` says exactly what it stops.
//!
//! Only Linux has one. Elsewhere, and wherever a part of it cannot be enforced, there is no [`Sandbox`] to be had.

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "unsupported.rs")]
mod platform;

pub use platform::{Sandbox, Supervisor};
