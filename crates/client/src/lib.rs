//! One connection to a server, local or remote.

mod link;

pub use link::{Event, Link};

/// For each game, the last table that a person opened.
pub type Choices = std::collections::BTreeMap<protocol::SmolStr, protocol::Create>;
