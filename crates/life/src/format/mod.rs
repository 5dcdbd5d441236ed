//! Pattern files. A reader turns text into a [`ParsedFile`], and [`ParsedFile::finish`] gives it its rule and its world.

pub(crate) mod apgcode;
mod comments;
mod detect;
mod lif;
mod macrocell;
mod parsed;
mod rle;
mod rows;
mod states;
mod text;

use std::io::{BufWriter, Read, Write};
use std::str::FromStr;

use crate::{Error, Pattern};
pub use apgcode::is_apgcode;
pub use parsed::ReadOptions;
pub use text::MAX_BYTES;

/// A format that patterns can be written in. All of them can be read too, as can Life 1.05, Life 1.06 and apgcodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Spaces and `#`. It keeps nothing but the cells.
    Grid,
    /// Run-length encoding, with Golly's line for the position.
    Rle,
    /// `.` and `O`, also known as `.cells`. It keeps neither the rule nor the position.
    Plaintext,
    /// Golly's quadtree format, the only one for patterns too large to spell out.
    Macrocell,
}

impl Format {
    /// The format that goes with `txt`, `rle`, `cells` or `mc`, in any letter case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "txt" => Some(Self::Grid),
            "rle" => Some(Self::Rle),
            "cells" => Some(Self::Plaintext),
            "mc" => Some(Self::Macrocell),
            _ => None,
        }
    }

    /// Whether a file of this format says which rule it is for.
    pub fn keeps_rule(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell)
    }
}

impl Pattern {
    /// Reads a text grid, RLE, plaintext, Life 1.05, Life 1.06, macrocell or an apgcode, gzipped or not, going by the content.
    ///
    /// The input may have at most 256 MiB, before and after unpacking.
    pub fn read(input: impl Read, options: &ReadOptions) -> Result<Self, Error> {
        let bytes = text::load(input)?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        // Some old collections end in the end-of-file mark of DOS.
        match text.trim_end_matches('\x1a') {
            "" => Err(Error::Empty),
            text => detect::reader_for(text)?(text, options)?.finish(options),
        }
    }

    /// Writes the pattern. One that is too large for the format is refused before anything is written.
    pub fn write(&self, format: Format, output: impl Write) -> Result<(), Error> {
        let mut output = BufWriter::new(output);
        match format {
            Format::Grid => rows::write_grid(self, &mut output),
            Format::Plaintext => rows::write_plaintext(self, &mut output),
            Format::Rle => rle::write(self, &mut output),
            Format::Macrocell => macrocell::write(self, &mut output),
        }?;
        Ok(output.flush()?)
    }
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::read(text.as_bytes(), &ReadOptions::default())
    }
}
