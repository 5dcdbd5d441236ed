//! The full-screen viewer on this terminal, with patterns from and to the disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use life::{Limits, Pattern, ReadOptions};
use ui::life::{Life, PatternStore};

use super::files;
use crate::runtime;

/// The menu of classics, able to open and save files.
pub fn menu(limits: Limits) -> Life {
    Life::new(limits, Arc::new(Disk))
}

pub fn show(life: Life) -> anyhow::Result<()> {
    runtime::block_on(terminal::show(life)).map(drop)
}

/// After a pattern has been piped in. Where that fails there is no terminal, and frames are printed instead.
pub fn take_keys_from_terminal() {
    _ = platform::terminal::reopen_input();
}

struct Disk;

/// No shell has seen a name that is typed into the viewer, and `-` is a name like any other there.
fn path(name: &str) -> PathBuf {
    let in_home = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| if name == "-" { Path::new(".").join(name) } else { name.into() })
}

impl PatternStore for Disk {
    fn has(&self, name: &str) -> bool {
        path(name).exists()
    }

    fn load(&self, name: &str) -> Result<Pattern, String> {
        // There is no flag to give here, and the viewer has room for any grid.
        let mut options = ReadOptions::default();
        options.any_size = true;
        files::load(&path(name), &options).map_err(|error| format!("{error:#}"))
    }

    fn save(&self, name: &str, pattern: &Pattern) -> Result<String, String> {
        let warning = files::save(&path(name), pattern, |_| Ok(())).map_err(|error| format!("{error:#}"))?;
        Ok(format!("saved {name}{}", warning.map(|warning| format!("; {warning}")).unwrap_or_default()))
    }
}
