//! The library, through its public interface.

mod output;
mod referee;
mod schedules;
mod standings;
mod wishes;
