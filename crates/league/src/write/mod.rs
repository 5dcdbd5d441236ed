//! Writing fixtures and tables. In every format a team's name stays text, whatever it looks like.
//!
//! These functions make many small writes: give them a buffered writer.

mod bracket;
mod chart;
mod columns;
pub(crate) mod csv;
mod escape;
mod html;
mod ics;
mod json;
mod sections;
mod site;
mod text;

pub use self::csv::{fixtures_csv, is_standings_csv, standings_csv};
pub use bracket::bracket_text;
pub use html::Page;
pub use ics::{Calendar, calendar};
pub use json::{clashes_json, fixtures_json, schedule_json, standings_json};
pub use site::{Site, SiteFile};
pub use text::{clashes_text, fixtures_text, quality_text, standings_text};
