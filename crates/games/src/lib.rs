//! Rules and bots. Pure: no I/O, no clock, no async.
