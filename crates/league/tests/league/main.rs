//! The library, through its public interface.

#[cfg(feature = "files")]
mod changes;
#[cfg(feature = "files")]
mod club;
mod constraints;
#[cfg(feature = "files")]
mod misreads;
mod oracle;
mod output;
#[cfg(feature = "files")]
mod playoffs;
#[cfg(feature = "files")]
mod released_api;
mod schedules;
#[cfg(feature = "files")]
mod settings;
#[cfg(feature = "files")]
mod sheets;
#[cfg(feature = "files")]
mod site;
#[cfg(feature = "files")]
mod sports;
mod standings;
#[cfg(feature = "files")]
mod support;
#[cfg(feature = "files")]
mod team_lists;
#[cfg(feature = "files")]
mod timetables;
#[cfg(feature = "workbooks")]
mod workbooks;
