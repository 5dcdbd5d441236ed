//! Patterns to and from the disk.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::Context;
use life::{Format, OutputFile, Pattern, ReadOptions, Rule};

use super::hint::with_hint;

/// A name that is no file's may be an apgcode.
pub fn load(path: &Path, options: &ReadOptions) -> anyhow::Result<Pattern> {
    if let Some(code) = path.to_str().filter(|name| life::is_apgcode(name) && !path.exists()) {
        return Pattern::read(code.as_bytes(), options).map_err(with_hint);
    }
    if path == Path::new("-") {
        return Pattern::read(io::stdin().lock(), options).map_err(with_hint).context("standard input");
    }
    let file = File::open(path).with_context(|| format!("cannot open {}", path.display()))?;
    Pattern::read(file, options).map_err(with_hint).with_context(|| path.display().to_string())
}

pub fn output_file(path: &Path) -> anyhow::Result<OutputFile> {
    OutputFile::new(path).with_context(|| format!("cannot write {}", path.display()))
}

/// Returns a warning if the pattern cannot be had again from the file alone. For `progress`, see [`OutputFile::write`].
pub fn save(
    path: &Path,
    pattern: &Pattern,
    progress: impl FnMut(u64) -> io::Result<()>,
) -> anyhow::Result<Option<String>> {
    let (file, mut size) = (output_file(path)?, 0);
    platform::files::replace(path, |out| file.write(pattern, out, progress).map(|written| size = written))
        .with_context(|| format!("cannot write {}", path.display()))?;
    Ok(warning(file.format(), size, pattern.rule()))
}

fn warning(format: Format, size: u64, rule: Rule) -> Option<String> {
    if size > life::MAX_BYTES {
        let [size, limit] = [size, life::MAX_BYTES].map(|bytes| bytes.div_ceil(1 << 20));
        let advice = if format == Format::Macrocell { "" } else { ": macrocell (.mc) may be smaller" };
        return Some(format!("the file holds {size} MiB, and parlor opens {limit} at most{advice}"));
    }
    (!format.keeps_rule() && rule != Rule::LIFE)
        .then(|| format!("this format has no place for the rule: open the file with --rule {rule}"))
}

#[test]
fn a_file_that_is_too_large_to_open_again_comes_with_a_warning() {
    assert_eq!(warning(Format::Rle, life::MAX_BYTES, Rule::LIFE), None);
    let warning = warning(Format::Rle, life::MAX_BYTES + 1, Rule::LIFE).unwrap();
    assert_eq!(warning, "the file holds 257 MiB, and parlor opens 256 at most: macrocell (.mc) may be smaller");
}
