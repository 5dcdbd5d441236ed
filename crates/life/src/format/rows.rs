//! The formats with a character for each cell: the text grid, and plaintext, which takes in pictures from books and posts.

use std::io::Write;

use num_traits::{ToPrimitive, Zero};

use super::comments::PLAINTEXT_TAGS;
use super::parsed::{Header, ParsedFile, Placement, ReadOptions};
use super::text::{MAX_BYTES, Span, lines};
use crate::geometry::Rect;
use crate::tree::Canvas;
use crate::{Bounds, Error, Pattern, Window};

const MIN_GRID: usize = 5;
const MAX_GRID: usize = 40;
const GENERATION_TAG: &str = "!Generation: ";

/// A format's characters for cells.
pub(super) struct CellCharacters {
    pub dead: &'static [u8],
    pub alive: &'static [u8],
    pub described: &'static str,
    /// The characters from one cell to the next.
    pub pitch: usize,
}

const GRID: CellCharacters = CellCharacters {
    dead: b" ",
    alive: b"#",
    described: "a text grid has only spaces and #, and this is no other known format",
    pitch: 1,
};
pub(super) const PLAINTEXT: CellCharacters = CellCharacters {
    dead: b".",
    alive: b"O*o#",
    described: "a picture has only . for a dead cell and O, o, * or # for a live one; begin a line of other text with !",
    pitch: 1,
};
const SPACED: CellCharacters = CellCharacters { pitch: 2, ..PLAINTEXT };

impl CellCharacters {
    pub fn is_cell(&self, character: &u8) -> bool {
        self.alive.contains(character) || self.dead.contains(character)
    }

    /// Draws a row of cells that starts at (x, y).
    pub fn draw(&self, row: Span<'_>, x: i64, y: i64, canvas: &mut Canvas) -> Result<(), Error> {
        for (start, characters) in (0..).step_by(64).zip(row.bytes().chunks(64 * self.pitch)) {
            let mut cells = 0;
            for (at, character) in characters.iter().step_by(self.pitch).enumerate() {
                if self.alive.contains(character) {
                    cells |= 1 << at;
                } else if !self.dead.contains(character) {
                    return Err(row.skip((start + at) * self.pitch).unexpected(self.described));
                }
            }
            canvas.draw(x + start as i64, y, cells);
            row.skip(start * self.pitch).check_size(canvas)?;
        }
        Ok(())
    }

    fn read<'a>(
        &self,
        rows: impl Iterator<Item = Span<'a>>,
        options: &ReadOptions,
    ) -> Result<(Canvas, usize, usize), Error> {
        let (mut canvas, mut width, mut height) = (options.canvas(), 0, 0);
        for row in rows {
            self.draw(row, 0, height as i64, &mut canvas)?;
            (width, height) = (width.max(row.bytes().len().div_ceil(self.pitch)), height + 1);
        }
        Ok((canvas, width, height))
    }

    /// Writes `header` and then `area`, made up to at least `least` cells each way.
    fn write(
        &self,
        pattern: &Pattern,
        header: &[u8],
        area: Option<Bounds>,
        least: usize,
        output: &mut impl Write,
    ) -> Result<(), Error> {
        let area = area.unwrap_or_else(|| Bounds::from(&Rect::new(0, 0, 0, 0)));
        let fits = |&(width, height): &(usize, usize)| {
            (width as u128 + 1) * height as u128 <= u128::from(MAX_BYTES.saturating_sub(header.len() as u64))
        };
        let size = area.width.to_usize().zip(area.height.to_usize()).map(|(w, h)| (w.max(least), h.max(least)));
        let (width, height) = size.filter(fits).ok_or_else(|| {
            Error::TooLarge(
                "the pattern is too large for a character to each cell (the limit is 256 MiB): use RLE or macrocell"
                    .into(),
            )
        })?;
        output.write_all(header)?;
        let band = ((1 << 20) / width).clamp(1, 32);
        for top in (0..height).step_by(band) {
            let window =
                Window { x: area.x.clone(), y: &area.y + top, width, height: band.min(height - top), scale: 0 };
            for row in pattern.densities(&window).chunks(width) {
                let characters = row.iter().map(|&cell| if cell > 0.0 { self.alive[0] } else { self.dead[0] });
                output.write_all(&characters.chain([b'\n']).collect::<Vec<_>>())?;
            }
        }
        Ok(())
    }
}

fn parsed(canvas: Canvas, header: Header, width: usize, height: usize) -> ParsedFile {
    let frame = Some(Rect::new(0, 0, width as i64, height as i64));
    ParsedFile { tree: canvas.into_tree(Default::default()), header, frame, placement: Placement::Frame }
}

pub(super) fn read_grid(text: &str, options: &ReadOptions) -> Result<ParsedFile, Error> {
    let (canvas, width, height) = GRID.read(lines(text), options)?;
    if !options.any_size && (height < MIN_GRID || width.max(height) > MAX_GRID) {
        return Err(Error::GridSize { width, height });
    }
    Ok(parsed(canvas, Header::default(), if height < MIN_GRID { width } else { width.max(MIN_GRID) }, height))
}

pub(super) fn read_plaintext(text: &str, options: &ReadOptions) -> Result<ParsedFile, Error> {
    let (mut header, is_comment) = (Header::default(), |line: &Span<'_>| line.trim().starts_with("!"));
    for line in lines(text).filter(is_comment).map(Span::trim) {
        match line.strip_prefix(GENERATION_TAG).and_then(Span::parse) {
            Some(generation) => header.metadata.generation = generation,
            None => PLAINTEXT_TAGS.read(line, &mut header.metadata),
        }
    }
    let rows = lines(text).filter(|line| !is_comment(line)).map(|line| line.trim_end().split_indent());
    let (filled, rows) = (rows.clone().filter(|(_, row)| !row.is_empty()), rows.map(|(_, row)| row));
    let (canvas, width, height) = if is_spaced(rows.clone()) { SPACED } else { PLAINTEXT }.read(rows, options)?;
    check_indents(filled.clone())?;
    check_live_characters(filled.map(|(_, row)| row))?;
    Ok(parsed(canvas, header, width, height))
}

/// Whether trimmed rows have a space between every two cells. Only dots and equal lengths show that those are no cells.
pub(super) fn is_spaced<'a>(rows: impl Iterator<Item = Span<'a>> + Clone) -> bool {
    let mut rows = rows.map(Span::bytes).filter(|row| !row.is_empty());
    let length = rows.clone().next().map_or(0, <[u8]>::len);
    let alternates =
        |row: &[u8]| row.chunks(2).all(|pair| PLAINTEXT.is_cell(&pair[0]) && matches!(pair, [_] | [_, b' ']));
    rows.clone().all(|row| row.len() == length && alternates(row)) && rows.any(|row| row.contains(&b'.'))
}

/// Indents that differ might be dead cells, unless the rows have dots for those and are all as long without them.
fn check_indents<'a>(mut rows: impl Iterator<Item = (Span<'a>, Span<'a>)> + Clone) -> Result<(), Error> {
    let Some((first_indent, first_row)) = rows.clone().next() else { return Ok(()) };
    let is_rectangle = rows.clone().all(|(_, row)| row.bytes().len() == first_row.bytes().len())
        && rows.clone().any(|(_, row)| row.bytes().contains(&b'.'));
    match rows.find(|(indent, _)| !is_rectangle && indent.bytes() != first_indent.bytes()) {
        Some((indent, _)) => Err(indent.error("this row is not indented like the first; write . for each dead cell")),
        None => Ok(()),
    }
}

/// A second character for live cells might be meant for dead ones, or underline a title. Beside dots it is neither.
fn check_live_characters<'a>(mut rows: impl Iterator<Item = Span<'a>> + Clone) -> Result<(), Error> {
    let dotted = rows.clone().map(Span::bytes).filter(|row| row.contains(&b'.'));
    let is_beside_dots = |live: &&u8| dotted.clone().any(|row| row.contains(live));
    let known = Vec::from_iter(PLAINTEXT.alive.iter().filter(is_beside_dots));
    let doubtful = if known.is_empty() {
        let cells = rows.flat_map(|row| (0..row.bytes().len()).map(move |at| row.skip(at)));
        let mut live = cells.filter(|cell| PLAINTEXT.alive.contains(&cell.bytes()[0]));
        live.next().and_then(|first| live.find(|cell| cell.bytes()[0] != first.bytes()[0]))
    } else {
        rows.find(|row| !row.bytes().iter().any(|cell| *cell == b'.' || known.contains(&cell)))
    };
    let why = "other live cells are drawn differently; write . for a dead cell, and begin a line of other text with !";
    doubtful.map_or(Ok(()), |cell| Err(cell.unexpected(why)))
}

/// A world with four edges is written whole, so that it can be given its edges again.
fn area_to_write(pattern: &Pattern) -> Option<Bounds> {
    let rule = pattern.rule();
    rule.width().and(rule.height()).and(pattern.world()).or_else(|| pattern.bounds())
}

pub(super) fn write_grid(pattern: &Pattern, output: &mut impl Write) -> Result<(), Error> {
    if pattern.is_in_odd_phase() {
        return Err(Error::OddGeneration(pattern.rule()));
    }
    // A pattern that is still inside its grid keeps its place there.
    let live = pattern.bounds().map(|bounds| bounds.to_rect());
    let holds_all = |frame: &Bounds| {
        live.clone().is_none_or(|live| frame.to_rect().zip(live).is_some_and(|(frame, live)| frame.covers(&live)))
    };
    let frame = pattern.frame().filter(|frame| pattern.world().is_none() && holds_all(frame));
    GRID.write(pattern, b"", frame.or_else(|| area_to_write(pattern)), MIN_GRID, output)
}

pub(super) fn write_plaintext(pattern: &Pattern, output: &mut impl Write) -> Result<(), Error> {
    let mut header = Vec::new();
    PLAINTEXT_TAGS.write(pattern, &mut header)?;
    if !pattern.generation().is_zero() {
        writeln!(header, "{GENERATION_TAG}{}", pattern.generation())?;
    }
    PLAINTEXT.write(pattern, &header, area_to_write(pattern), 1, output)
}
