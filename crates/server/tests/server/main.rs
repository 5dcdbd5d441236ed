//! A server on a real database, with a clock that the tests move and a store that they can make fail.

mod faults;
mod formats;
mod rig;
mod time;
