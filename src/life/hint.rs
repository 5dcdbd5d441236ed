//! The library's errors, as the command line gives them.

/// Adds the flag that helps, where there is one.
pub fn with_hint(error: life::Error) -> anyhow::Error {
    match error {
        life::Error::GridSize { .. } => anyhow::anyhow!("{error}; --any-size lifts that limit"),
        life::Error::Memory { .. } => anyhow::anyhow!("{error}; allow more with --memory"),
        life::Error::Io(error) => error.into(),
        other => other.into(),
    }
}
