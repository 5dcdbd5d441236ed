//! Life 1.05, which has blocks of `.` and `*`, and Life 1.06, which lists its cells.

use super::comments::HASH_TAGS;
use super::parsed::{Header, ParsedFile, Placement, ReadOptions};
use super::rows::CellCharacters;
use super::text::{Span, lines};
use crate::Error;
use crate::tree::Canvas;

const BLOCKS: CellCharacters =
    CellCharacters { dead: b".", alive: b"*O", described: "a row of Life 1.05 has only . and *", pitch: 1 };

pub(super) fn read_blocks(text: &str, options: &ReadOptions) -> Result<ParsedFile, Error> {
    let [mut x, mut y] = [0, 0];
    read(text, options, |line, canvas| {
        if let Some(corner) = line.strip_prefix("#P") {
            [x, y] = if corner.is_empty() { [0, 0] } else { corner.coordinates()? };
        } else {
            BLOCKS.draw(line, x, y, canvas)?;
            y += 1;
        }
        Ok(())
    })
}

pub(super) fn read_cells(text: &str, options: &ReadOptions) -> Result<ParsedFile, Error> {
    read(text, options, |line, canvas| {
        if !line.starts_with("#P") {
            let [x, y] = line.coordinates()?;
            canvas.draw(x, y, 1);
        }
        line.check_size(canvas)
    })
}

/// Picks out the rule and the comments, and hands every other line that is not blank to `read_line`.
fn read(
    text: &str,
    options: &ReadOptions,
    mut read_line: impl FnMut(Span<'_>, &mut Canvas) -> Result<(), Error>,
) -> Result<ParsedFile, Error> {
    let (mut canvas, mut header) = (options.canvas(), Header::default());
    for line in lines(text).map(Span::trim).filter(|line| !line.is_empty()) {
        match line.strip_prefix("#R") {
            Some(written) => header.read_rule(written, options)?,
            None if line.starts_with("#Life") => {}
            None if line.starts_with("#") && !line.starts_with("#P") => HASH_TAGS.read(line, &mut header.metadata),
            None => read_line(line, &mut canvas)?,
        }
    }
    Ok(ParsedFile { tree: canvas.into_tree(Default::default()), header, frame: None, placement: Placement::Origin })
}
