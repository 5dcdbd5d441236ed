//! What a player is told when the server cannot do its part.

use protocol::{ErrorCode, Refusal};

pub(crate) const STOPPING: &str = "The server is stopping. Every game is saved.";

/// Why a table or a season has not done as it was asked.
#[derive(Clone, Debug)]
pub(crate) enum Failure {
    Refused(Refusal),
    /// No journal of the kind with this name has that code.
    Missing(&'static str),
    Damaged,
}

impl Failure {
    /// Whether it is of no use to try again.
    pub fn is_permanent(&self) -> bool {
        !matches!(self, Failure::Refused(_))
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Failure {
        Failure::Refused(refusal)
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Refusal {
        match failure {
            Failure::Refused(refusal) => refusal,
            Failure::Missing(noun) => ErrorCode::NotFound.because(format!("there is no {noun} with that code")),
            Failure::Damaged => ErrorCode::Unavailable
                .because("the stored data for this is damaged; the server's log tells its operator more"),
        }
    }
}

/// The cause goes to the log: a path or a host's name is not for players.
pub(crate) fn unavailable(error: store::Error) -> Refusal {
    if let store::Error::Unavailable(_) = error {
        tracing::debug!(%error, "refusing a request");
        return ErrorCode::Unavailable
            .because("the server cannot reach its storage just now; nothing is lost, so try again");
    }
    tracing::error!(%error, "refusing a request");
    match error {
        store::Error::Damaged(_) => Failure::Damaged.into(),
        _ => ErrorCode::Unavailable.because("the server's storage would not take that"),
    }
}

/// The notice for a player whose game or season is damaged.
pub(crate) fn set_aside(what: &str) -> String {
    format!("Your {what} is set aside, since its stored data is damaged. Tell the server's operator.")
}

pub(crate) fn busy() -> Refusal {
    ErrorCode::Unavailable.because("the server is too busy just now: try again")
}

pub(crate) fn fault() -> Refusal {
    ErrorCode::Unavailable.because("the server had a fault: try again")
}

pub(crate) fn too_slow() -> Refusal {
    ErrorCode::Unavailable.because("the server's storage is too slow just now; nothing is lost, so try again")
}
