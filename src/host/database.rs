//! The flags that put a world on PostgreSQL.

use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use clap::Args;
use store::{Address, OpenError, Postgres, Sqlite, Store};

#[derive(Args, Clone)]
pub struct DatabaseFlags {
    /// postgres://USER@HOST/NAME, to share one world between servers [default: SQLite in the data folder]
    // It is read later, because clap would quote a URL that it refuses, password and all.
    #[arg(long, value_name = "URL", env = "PARLOR_DATABASE", hide_env_values = true)]
    database: Option<String>,

    /// A file that holds the database's password; without one, PGPASSWORD is used
    #[arg(long, value_name = "FILE", env = "PARLOR_DATABASE_PASSWORD_FILE")]
    database_password_file: Option<PathBuf>,
}

impl DatabaseFlags {
    pub fn is_postgres(&self) -> bool {
        self.database.is_some()
    }

    /// None for SQLite.
    pub fn address(&self) -> Result<Option<Address>, OpenError> {
        let Some(url) = &self.database else { return Ok(None) };
        let password = match &self.database_password_file {
            Some(file) => Some(password_in(file)?),
            None => env::var("PGPASSWORD").ok(),
        };
        let unusable = |why| OpenError::Failed { place: "the URL of --database".into(), why };
        Address::parse(url, password.as_deref()).map(Some).map_err(unusable)
    }

    pub async fn open(&self, folder: &Path) -> Result<Store, OpenError> {
        match self.address()? {
            Some(address) => Postgres::open(address).await.map(Store::new),
            None => Sqlite::open(folder).map(Store::new),
        }
    }
}

/// The URL may hold a password.
impl fmt::Debug for DatabaseFlags {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("DatabaseFlags").finish_non_exhaustive()
    }
}

/// Empty lines are no part of the password. Spaces beside it may be, and stay.
fn password_in(file: &Path) -> Result<String, OpenError> {
    let failed = |why: String| OpenError::Failed { place: file.display().to_string(), why };
    let text = fs::read_to_string(file).map_err(|error| failed(error.to_string()))?;
    let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']).filter(|line| !line.trim().is_empty());
    match lines.collect::<Vec<_>>()[..] {
        [password] if !password.contains('\0') => Ok(password.into()),
        _ => Err(failed("it must hold the password alone, on one line, in UTF-8".into())),
    }
}
