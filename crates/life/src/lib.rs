#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

mod cycle;
mod edit;
mod engine;
mod error;
mod format;
mod geometry;
mod huge_vec;
mod identify;
mod kernel;
mod metadata;
mod notation;
mod output_file;
mod pattern;
mod raster;
mod rule;
mod symmetry;
mod tree;
mod truth_table;
mod world;

pub use cycle::{Cycle, CycleFinder};
pub use engine::{Limits, Universe};
pub use error::Error;
pub use format::{Format, MAX_BYTES, ReadOptions, is_apgcode};
pub use geometry::Bounds;
pub use identify::{Identity, Kind, Limit, Tally};
pub use num_bigint::{BigInt, BigUint};
pub use output_file::OutputFile;
pub use pattern::Pattern;
pub use raster::Window;
pub use rule::Rule;
pub use symmetry::Symmetry;
pub use world::Edges;
