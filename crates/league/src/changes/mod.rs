//! A season that has changed since its draw: finding the clashes in it, and fitting in postponed matches and new teams.

mod availability;
mod bookings;
mod check;
mod options;
mod pitches;
mod placer;
mod repair;
mod slots;

pub use availability::Availability;
pub use check::FixtureClash;
pub use options::RepairOptions;
