//! A folder of handed-in bots.

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use itertools::Itertools;
use serde::Serialize;

use crate::interpreters::{NODE, PYTHON};
use crate::{CommandLine, Entrant, Error};

const MAX_BOTS: usize = 400;
/// What tools leave in a folder, beside their hidden files.
const LITTER: [&str; 5] = ["__MACOSX", "__pycache__", "node_modules", "desktop.ini", "Thumbs.db"];
/// Equal bots play alike only if their sets come in the same order.
const SAME_ORDER: (&str, &str) = ("PYTHONHASHSEED", "0");
/// A rival's file that is called `random.py` must not stand in for Python's own.
const NO_NEIGHBOURS: (&str, &str) = ("PYTHONSAFEPATH", "1");

#[derive(Default)]
pub struct BotFolder {
    /// In the order of their file names.
    pub entrants: Vec<Entrant>,
    pub passed_over: Vec<PassedOver>,
}

/// Something in the folder that is no bot, and may have been meant for one.
#[derive(Clone, Debug, Serialize)]
pub struct PassedOver {
    file: String,
    why: &'static str,
}

impl fmt::Display for PassedOver {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} was passed over: {}.", self.file, self.why)
    }
}

impl BotFolder {
    pub fn read(folder: &Path) -> Result<BotFolder, Error> {
        let (mut bots, mut passed_over) = (Vec::new(), Vec::new());
        for path in list(folder).map_err(|source| Error::Read { path: folder.into(), source })? {
            let file = printable(path.file_name());
            if file.starts_with('.') || LITTER.contains(&file.as_str()) {
                continue;
            }
            let name = if path.is_dir() { file.clone() } else { printable(path.file_stem()) };
            match command_for(path) {
                Ok(command) => bots.push((name, file, command)),
                Err(why) => passed_over.push(PassedOver { file, why }),
            }
        }
        if bots.len() > MAX_BOTS {
            return Err(Error::TooManyBots { path: folder.into(), most: MAX_BOTS });
        }
        // `ann.py` and `ann.js` keep their endings.
        let is_shared = |name, own| bots.iter().any(|(other, file, _)| file != own && [other, file].contains(&name));
        let entrants = bots.iter().map(|(name, file, command)| Entrant {
            name: if is_shared(name, file) { file } else { name }.into(),
            command: Some(command.clone()),
            handed_in: true,
        });
        Ok(BotFolder { entrants: entrants.collect(), passed_over })
    }
}

/// The paths are absolute, since a bot may run in another folder.
fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths: Vec<_> = fs::read_dir(std::path::absolute(folder)?)?.map_ok(|entry| entry.path()).try_collect()?;
    paths.sort();
    Ok(paths)
}

/// What is not text is escaped and not replaced, so that names from an archive in a legacy encoding stay apart.
fn printable(name: Option<&std::ffi::OsStr>) -> String {
    let escape = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    let chunks = name.unwrap_or_default().as_encoded_bytes().utf8_chunks();
    chunks.map(|it| format!("{}{}", it.valid().chars().map(escape).join(""), it.invalid().escape_ascii())).join("")
}

fn command_for(path: PathBuf) -> Result<CommandLine, &'static str> {
    if path.is_dir() {
        let run = path.join("run");
        return match (run.is_file(), is_executable(&run)) {
            (false, _) => Err("it has no file called run"),
            (true, false) => Err("its file run is not executable (chmod +x)"),
            (true, true) => Ok(CommandLine {
                folder: Some(path),
                environment: &[SAME_ORDER],
                ..CommandLine::without_arguments(run)
            }),
        };
    }
    let command = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        _ if !path.is_file() => return Err("it is not a file, or is a link to nothing"),
        Some("py") => CommandLine::new(&*PYTHON, [path]),
        Some("js" | "mjs") => CommandLine::new(&*NODE, [path]),
        _ if is_executable(&path) => CommandLine::without_arguments(path),
        _ => return Err("it is not executable, and does not end in .py, .js or .mjs"),
    };
    Ok(CommandLine { environment: &[SAME_ORDER, NO_NEIGHBOURS], ..command })
}

#[cfg(unix)]
fn is_executable(file: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    file.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_executable(file: &Path) -> bool {
    file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("exe"))
}
