//! What the name of a file to write says about its content.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::{Error, Format, Pattern};

/// A file to save a pattern in. Its name gives the format, and a final `.gz` packs it.
#[derive(Clone, Debug)]
pub struct OutputFile {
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
        if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
            return Err(io::Error::new(ErrorKind::NotFound, "there is no such folder").into());
        }
        Ok(Self { format, is_gzip: name.ends_with(".gz") })
    }

    /// The format that the name asks for.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Writes what the file is to hold, and returns its size unpacked. `progress` is told that size as it grows, and can
    /// stop the writing with an error.
    pub fn write(
        &self,
        pattern: &Pattern,
        mut out: impl Write,
        progress: impl FnMut(u64) -> io::Result<()>,
    ) -> Result<u64, Error> {
        let write_to = |out: &mut dyn Write| {
            let mut counted = CountingWriter { out, bytes: 0, progress };
            pattern.write(self.format, &mut counted).map(|()| counted.bytes)
        };
        if !self.is_gzip {
            return write_to(&mut out);
        }
        let mut packed = GzEncoder::new(out, Compression::default());
        let size = write_to(&mut packed)?;
        packed.try_finish()?;
        Ok(size)
    }
}

struct CountingWriter<'a, F> {
    out: &'a mut dyn Write,
    bytes: u64,
    progress: F,
}

impl<F: FnMut(u64) -> io::Result<()>> Write for CountingWriter<'_, F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (self.progress)(self.bytes)?;
        self.out.write(bytes).inspect(|&written| self.bytes += written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
