//! The built binary, driven as its users drive it.

mod arena;
mod bot;
mod cluster;
mod connections;
mod deployment;
mod durability;
mod example_client;
mod http;
mod league;
mod life;
mod operations;
mod screen;
mod seasons;
mod ssh;
mod support;
mod tables;
mod text;
