//! Life on the screen.

mod figures;

pub use figures::{brief, fate, grouped, parse_generations};
