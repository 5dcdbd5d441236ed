//! Saving a pattern on the disk.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::{Error, Format, Pattern};

/// A file to save a pattern in. Its name gives the format, and a final `.gz` packs it.
#[derive(Clone, Debug)]
pub struct OutputFile {
    path: PathBuf,
    format: Format,
    is_gzip: bool,
}

impl OutputFile {
    /// Checks the name and the folder, so that a mistake shows before a long run and not after it.
    pub fn new(path: &Path) -> Result<Self, Error> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let extension = name.trim_end_matches(".gz").rsplit_once('.').map(|(_, extension)| extension);
        let unknown = || io::Error::new(ErrorKind::InvalidInput, "end the name in .rle, .mc, .cells or .txt");
        let format = extension.and_then(Format::from_extension).ok_or_else(unknown)?;
        folder(path)?;
        Ok(Self { path: path.into(), format, is_gzip: name.ends_with(".gz") })
    }

    /// The format that the name asks for.
    pub fn format(&self) -> Format {
        self.format
    }

    /// An older file of the same name stays until the new one is complete.
    pub fn save(&self, pattern: &Pattern) -> Result<(), Error> {
        replace_file(&self.path, |file| {
            if !self.is_gzip {
                return pattern.write(self.format, file);
            }
            let mut packed = GzEncoder::new(file, Compression::default());
            pattern.write(self.format, &mut packed)?;
            Ok(packed.try_finish()?)
        })
    }
}

/// Lets `write` make a file. An older one of the same name stays until the new one is complete.
pub fn replace_file<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    // Unlike the default for a temporary file, `create_new` gives the permissions of an ordinary one.
    let mut file = tempfile::Builder::new().make_in(folder(path)?, |path| File::create_new(path))?;
    write(&mut file)?;
    Ok(file.persist(path).map(drop).map_err(|failure| failure.error)?)
}

fn folder(path: &Path) -> io::Result<&Path> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if folder.is_dir() { Ok(folder) } else { Err(io::Error::new(ErrorKind::NotFound, "there is no such folder")) }
}
