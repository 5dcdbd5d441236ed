//! One connection to a server, local or remote, and what a person's machine remembers between connections.

mod address;
mod dial;
mod fetch;
mod keyring;
mod link;
mod remote;

pub use address::Address;
pub use dial::Trust;
pub use fetch::{Fetched, fetch};
pub use keyring::{Choices, Kept, Keyring, KeyringError};
pub use link::{Event, Link};
pub use remote::{Patience, Remote};
