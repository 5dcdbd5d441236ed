//! Everything that can go wrong, in words that name the cause.

/// Why a pattern could not be read, written or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The input has no bytes.
    #[error("the file is empty")]
    Empty,
    /// The input breaks its format, or a limit, at this place.
    #[error("line {line}, column {column}: {problem}")]
    Syntax {
        /// Counted from 1.
        line: usize,
        /// Counted from 1.
        column: usize,
        /// What is wrong there.
        problem: String,
    },
    /// The rule is malformed, or of a kind that this crate does not run.
    #[error("the rule {rule:?} is not supported: {reason}")]
    Rule {
        /// The rule as it was written.
        rule: String,
        /// What sets it apart.
        reason: &'static str,
    },
    /// A text grid is outside its usual sizes; see [`ReadOptions::any_size`](crate::ReadOptions::any_size).
    #[error("the grid is {width}x{height}, but a text grid must be from 5x5 to 40x40")]
    GridSize {
        /// The longest row.
        width: usize,
        /// The number of rows.
        height: usize,
    },
    /// A live cell lies beyond the edge of a bounded world.
    #[error("a live cell lies outside the world of {0}: move the pattern or enlarge the world")]
    OutsideWorld(crate::Rule),
    /// A text grid would lose whether the generation is odd, on which the future depends under some rules with B0.
    #[error(
        "a text grid cannot say that this generation is odd, which matters under {0}: use .rle, .mc or .cells, or an \
        even generation"
    )]
    OddGeneration(crate::Rule),
    /// A fixed limit on size was passed; the text states it.
    #[error("{0}")]
    TooLarge(String),
    /// The pattern does not fit in [`Limits::memory`](crate::Limits::memory).
    #[error("the pattern does not fit in {} MiB of memory", limit >> 20)]
    Memory {
        /// The limit, in bytes.
        limit: usize,
    },
}
