//! The data folder: where it is, and that only its owner can read it.

use std::fs::{self, DirBuilder, Permissions};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};

const OWNER_ONLY: u32 = 0o700;
/// Marks a folder that many people share, such as /tmp.
const STICKY: u32 = 0o1000;

#[derive(Args, Clone, Debug)]
pub struct DataFolder {
    /// Where games, players and tokens are kept [default: the platform's folder for data]
    #[arg(long = "data", value_name = "DIR", env = "PARLOR_DATA", global = true)]
    given: Option<PathBuf>,
}

impl DataFolder {
    pub fn path(&self) -> anyhow::Result<PathBuf> {
        let usual = || choose_native_strategy().ok().map(|folders| folders.data_dir().join("parlor"));
        self.given.clone().or_else(usual).context("there is no home folder to keep data in: name one with --data")
    }

    /// The folder, made if need be.
    pub fn open(&self) -> anyhow::Result<PathBuf> {
        let path = self.path()?;
        let prepare = || {
            DirBuilder::new().recursive(true).mode(OWNER_ONLY).create(&path)?;
            match fs::metadata(&path)?.permissions().mode() {
                mode if mode & 0o077 == 0 || mode & STICKY != 0 => Ok(()),
                _ => fs::set_permissions(&path, Permissions::from_mode(OWNER_ONLY)),
            }
        };
        prepare()
            .with_context(|| format!("cannot use {} as the data folder; name another with --data", path.display()))?;
        Ok(path)
    }
}
