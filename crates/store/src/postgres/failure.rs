//! The ways in which a statement fails, sorted by what to do next.

use std::error::Error as _;
use std::fmt;

use tokio_postgres::error::{Severity, SqlState};

use crate::Error;

#[derive(Clone, Debug)]
pub(crate) enum Failure {
    /// No connection could be made, so nothing was sent.
    Unreachable(String),
    /// The connection broke or fell silent. What was sent may or may not have been done.
    Broken(String),
    /// Another server got in the way, and nothing was done. Another attempt will see what it wrote.
    Raced(String),
    /// The database said no, and nothing was done.
    Refused(String),
}

impl From<tokio_postgres::Error> for Failure {
    fn from(error: tokio_postgres::Error) -> Failure {
        let races = [SqlState::UNIQUE_VIOLATION, SqlState::T_R_DEADLOCK_DETECTED];
        let why = describe(&error);
        match error.as_db_error().filter(|answer| answer.parsed_severity() == Some(Severity::Error)) {
            Some(answer) if races.contains(answer.code()) => Failure::Raced(why),
            Some(_) => Failure::Refused(why),
            None => Failure::Broken(why),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Failure::Unreachable(why) | Failure::Broken(why) | Failure::Raced(why) | Failure::Refused(why)) = self;
        f.write_str(why)
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Error {
        Error::Unavailable(failure.to_string())
    }
}

/// Leaves out the database's `DETAIL`, which can quote a row.
pub(super) fn describe(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(answer), _) => answer.message().to_owned(),
        (None, Some(cause)) => format!("{error}: {cause}"),
        (None, None) => error.to_string(),
    }
}
