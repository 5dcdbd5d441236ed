//! Tells the formats apart by content. What fits none of them goes to the reader that can say best what is wrong.

use super::parsed::{ParsedFile, ReadOptions};
use super::rows::PLAINTEXT;
use super::text::{Span, lines};
use super::{apgcode, lif, macrocell, rle, rows};
use crate::Error;

type ReadFn = fn(&str, &ReadOptions) -> Result<ParsedFile, Error>;

pub(super) fn reader_for(text: &str) -> Result<ReadFn, Error> {
    let filled = lines(text).map(|line| line.trim()).filter(|line| !line.is_empty());
    let Some(first) = filled.clone().next() else { return Ok(rows::read_grid) };
    let signatures: [(_, ReadFn); _] =
        [("[M2]", macrocell::read), ("#Life 1.05", lif::read_blocks), ("#Life 1.06", lif::read_cells)];
    if let Some((_, read)) = signatures.into_iter().find(|(signature, _)| first.starts_with(signature)) {
        return Ok(read);
    }
    if apgcode::is_apgcode(text.trim()) {
        return Ok(apgcode::read);
    }
    for (signature, name) in [("#MCell", "an MCell file"), ("PK\x03\x04", "a zip archive")] {
        if first.starts_with(signature) {
            return Err(first.error(format!("this is {name}, which cannot be read; save the pattern as RLE")));
        }
    }

    let is_made_of = |bytes: &[u8], allowed: &[u8]| bytes.iter().all(|byte| allowed.contains(byte));
    let rows_of_cells = || -> ReadFn {
        if is_picture(text) || resembles_picture(text) { rows::read_plaintext } else { rows::read_grid }
    };
    let Some(data) = filled.clone().find(|line| !line.starts_with("#")) else { return Ok(rows_of_cells()) };
    let runs = data.split_once(|byte| byte == b'!').map_or(data, |(runs, _)| runs).bytes();
    // A mistyped grid can look like comments and a few runs, so runs alone must show an end of a row or of the pattern.
    let ends_rows = || {
        filled
            .clone()
            .filter(|line| !line.starts_with("#"))
            .any(|line| line.bytes().iter().any(|byte| b"$!".contains(byte)))
    };
    let has_runs = is_made_of(runs, b"0123456789bo$ \t") && runs.iter().any(|byte| b"bo".contains(byte));
    Ok(if rle::is_header(data) || has_runs && ends_rows() {
        rle::read
    } else if is_made_of(data.bytes(), b".*")
        && filled.clone().take_while(|line| line.starts_with("#")).any(|line| line.starts_with("#P"))
    {
        lif::read_blocks
    } else if first.starts_with("!") {
        rows::read_plaintext
    } else if filled.skip(1).any(rle::is_header) {
        return Err(data.error("this line stands before the header of RLE: remove it, or begin it with #C"));
    } else {
        rows_of_cells()
    })
}

/// Whether it is more likely a picture with a title or a wrong character than a text grid, or something else entirely.
fn resembles_picture(text: &str) -> bool {
    let is_mostly_cells = |row: Span<'_>| {
        let marks = row.bytes().iter().filter(|byte| !byte.is_ascii_whitespace());
        2 * marks.clone().filter(|byte| PLAINTEXT.is_cell(byte)).count() > marks.count()
    };
    let count = |is_counted: fn(&char) -> bool| text.chars().filter(is_counted).count();
    2 * count(|&mark| mark == '#') < count(|mark| !mark.is_whitespace()) && lines(text).any(is_mostly_cells)
}

/// Whether the text is meant as bare rows of cells. Where `#` is a live cell, only dots set it apart from a text grid.
fn is_picture(text: &str) -> bool {
    let rows = lines(text).map(Span::trim).filter(|row| !row.is_empty());
    let Some(first) = rows.clone().next().map(Span::bytes) else { return false };
    let is_cells = |row: &[u8]| row.iter().all(|byte| PLAINTEXT.is_cell(byte));
    if !is_cells(first) {
        // It has spaces between its cells, or a stray character, which a picture's reader will name.
        return first[0] != b'#' && PLAINTEXT.is_cell(&first[0]) && first.contains(&b'.') || rows::is_spaced(rows);
    }
    first.contains(&b'.') || !text.contains('#') || text.contains('.') && rows.map(Span::bytes).all(is_cells)
}
