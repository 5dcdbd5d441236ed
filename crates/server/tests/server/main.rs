//! A server on a real database, with a clock that the tests move and a store that they can make fail.

mod absence;
mod chat;
mod documents;
mod faults;
mod formats;
mod greetings;
mod matchmaking;
mod outbox;
mod ratings;
mod rig;
mod runtime;
mod seasons;
mod time;
