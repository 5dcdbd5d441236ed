//! One connection to a server, local or remote.

mod link;

pub use link::{Event, Link};
