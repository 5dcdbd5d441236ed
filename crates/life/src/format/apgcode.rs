//! Catagolue's names for objects, such as `xq4_153`: a kind and a number, then the cells in extended Wechsler format.
//!
//! That format cuts a pattern into strips of five rows, which `z` parts. A column of a strip is a digit in base 32,
//! with the top cell as its lowest bit. `w` is two empty columns, `x` three, and `y` with a digit in base 36 from 4 to
//! 39.

use super::parsed::{Header, ParsedFile, Placement, ReadOptions};
use super::text::lines;
use crate::Error;
use crate::geometry::{Cell, Rect};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP_ROWS: i64 = 5;
const MAX_GAP: i64 = 39;

/// Whether the text has the form of the apgcode of a still life, an oscillator or a spaceship.
pub fn is_apgcode(text: &str) -> bool {
    let Some((prefix, cells)) = text.split_once('_') else { return false };
    let number = ["xs", "xp", "xq"].into_iter().find_map(|kind| prefix.strip_prefix(kind));
    number.is_some_and(|number| number.parse::<u64>().is_ok())
        && !cells.is_empty()
        && cells.bytes().all(|byte| DIGITS.contains(&byte))
}

pub(super) fn read(text: &str, options: &ReadOptions) -> Result<ParsedFile, Error> {
    let code = lines(text).map(|line| line.trim()).find(|line| !line.is_empty()).ok_or(Error::Empty)?;
    let (prefix, cells) = code.split_once(|byte| byte == b'_').ok_or(Error::Empty)?;
    let (mut canvas, mut x, mut top) = (options.canvas(), 0, 0);
    let mut digits = cells.as_str().chars().filter_map(|character| character.to_digit(36)).map(i64::from);
    while let Some(digit) = digits.next() {
        match DIGITS[digit as usize] {
            b'w' => x += 2,
            b'x' => x += 3,
            b'y' => x += 4 + digits.next().ok_or_else(|| code.error("the apgcode is cut short: it ends in y"))?,
            b'z' => (x, top) = (0, top + STRIP_ROWS),
            _ => {
                (0..STRIP_ROWS).for_each(|row| canvas.draw(x, top + row, (digit >> row & 1) as u64));
                code.check_size(&canvas)?;
                x += 1;
            }
        }
    }
    let tree = canvas.into_tree(Default::default());
    let population = tree.population();
    if prefix.strip_prefix("xs").is_some_and(|stated| stated.parse().as_ref() != Some(&population)) {
        return Err(code.error(format!("the apgcode begins with {}, but has {population} cells", prefix.as_str())));
    }
    let mut header = Header::default();
    header.metadata.name = Some(code.as_str().into());
    Ok(ParsedFile { tree, header, frame: None, placement: Placement::Origin })
}

/// The cells as they stand, in extended Wechsler format.
pub(crate) fn encode(cells: &[Cell]) -> String {
    let [left, top] = Rect::around(cells).map_or([0, 0], |bounds| bounds.corner());
    let place = |&[x, y]: &Cell| ([(y - top) / STRIP_ROWS, x - left], 1usize << ((y - top) % STRIP_ROWS));
    let mut bits: Vec<_> = cells.iter().map(place).collect();
    bits.sort_unstable();

    let (mut code, mut last_strip, mut next_x) = (String::new(), 0, 0);
    for column in bits.chunk_by(|(a, _), (b, _)| a == b) {
        let [strip, x] = column[0].0;
        if strip > last_strip {
            code.extend((last_strip..strip).map(|_| 'z'));
            (last_strip, next_x) = (strip, 0);
        }
        push_gap(&mut code, x - next_x);
        code.push(DIGITS[column.iter().map(|(_, bit)| bit).sum::<usize>()].into());
        next_x = x + 1;
    }
    code
}

fn push_gap(code: &mut String, mut columns: i64) {
    while columns > 0 {
        let gap = columns.min(MAX_GAP);
        match gap {
            1 => code.push('0'),
            2 => code.push('w'),
            3 => code.push('x'),
            _ => code.extend(['y', DIGITS[gap as usize - 4].into()]),
        }
        columns -= gap;
    }
}
