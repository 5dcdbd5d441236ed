//! The built binary, driven as its users drive it.

mod connections;
mod durability;
mod support;
mod tables;
mod text;
