//! The library, through its public interface.

mod output;
mod referee;
mod schedules;
#[cfg(feature = "files")]
mod settings;
#[cfg(feature = "files")]
mod sheets;
mod standings;
#[cfg(feature = "files")]
mod team_lists;
mod wishes;
#[cfg(feature = "workbooks")]
mod workbooks;
