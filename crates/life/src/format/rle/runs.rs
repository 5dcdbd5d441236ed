//! The body of an RLE file.
//!
//! Reading a large soup can take longer than running it, and its runs are too random for a processor to predict. So the
//! common case, short runs, goes through [`RunReader::short_runs`], which has no branch that depends on them.

use crate::Error;
use crate::format::comments::HASH_TAGS;
use crate::format::parsed::Header;
use crate::format::states::States;
use crate::format::text::Span;
use crate::geometry::{MAX_COORDINATE, low_bits};
use crate::tree::{Canvas, Leaf};

struct RunReader {
    canvas: Canvas,
    left: i64,
    /// Where `cells` starts.
    x: i64,
    y: i64,
    /// Cells that are not drawn yet, and how many.
    cells: u64,
    filled: u64,
    /// The digits since the last tag.
    count: u64,
    states: States,
}

/// What a byte does, as numbers to compute with: `count = count * times + digit`, and a tag ends a run.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct ByteAction {
    times: u8,
    digit: u8,
    /// All ones for `b` and `o`.
    is_tag: i8,
    is_alive: i8,
}

/// A digit that no short run has, for the bytes that need a closer look.
const UNUSUAL: u8 = u8::MAX;

const ACTIONS: [ByteAction; 256] = {
    let mut actions = [ByteAction { times: 1, digit: UNUSUAL, is_tag: 0, is_alive: 0 }; 256];
    let mut digit = 0;
    while digit < 10 {
        actions[(b'0' + digit) as usize] = ByteAction { times: 10, digit, is_tag: 0, is_alive: 0 };
        digit += 1;
    }
    actions[b'\n' as usize].digit = 0;
    actions[b'\r' as usize].digit = 0;
    actions[b'b' as usize] = ByteAction { times: 0, digit: 0, is_tag: -1, is_alive: 0 };
    actions[b'o' as usize] = ByteAction { times: 0, digit: 0, is_tag: -1, is_alive: -1 };
    actions
};

/// Draws the runs with their top left corner at (`left`, `top`). Comments among them and after them go to `header`.
pub(super) fn read(
    body: Span<'_>,
    [left, top]: [i64; 2],
    canvas: Canvas,
    header: &mut Header,
) -> Result<Canvas, Error> {
    let mut reader = RunReader { canvas, left, x: left, y: top, cells: 0, filled: 0, count: 0, states: header.states };
    let (bytes, mut at) = (body.bytes(), 0);
    loop {
        at += reader.short_runs(&bytes[at..]);
        reader.flush();
        let here = body.skip(at);
        here.check_size(&reader.canvas)?;
        match bytes.get(at) {
            None | Some(b'!') => {
                let prose = here.skip(1).lines().map(Span::trim).filter(|line| !line.is_empty());
                prose.for_each(|line| HASH_TAGS.read(line, &mut header.metadata));
                return Ok(reader.canvas);
            }
            Some(b'#')
                if bytes[..at]
                    .iter()
                    .rfind(|byte| !b" \t".contains(byte))
                    .is_some_and(|byte| b"\r\n".contains(byte)) =>
            {
                let comment = here.lines().next().unwrap_or(here);
                HASH_TAGS.read(comment.trim(), &mut header.metadata);
                at += comment.bytes().len();
            }
            Some(&byte) => at += reader.any_token(byte, here)?,
        }
    }
}

impl RunReader {
    /// Reads until the word of cells is full or a byte is unusual, and returns how many bytes it took.
    #[inline]
    fn short_runs(&mut self, bytes: &[u8]) -> usize {
        let Self { mut cells, mut filled, mut count, .. } = *self;
        let mut taken = 0;
        while let Some(&byte) = bytes.get(taken).filter(|_| count < 64) {
            let action = ACTIONS[usize::from(byte)];
            let end = filled + (count.max(1) & action.is_tag as u64);
            if (end | u64::from(action.digit)) >= 64 {
                break;
            }
            // All the cells from here on are set, and the next run sets them again.
            cells ^= (cells ^ action.is_alive as u64) & u64::MAX << filled;
            (filled, count) = (end, count * u64::from(action.times) + u64::from(action.digit));
            taken += 1;
        }
        (self.cells, self.filled, self.count) = (cells & low_bits(filled as i64), filled, count);
        taken
    }

    fn flush(&mut self) {
        self.canvas.draw(self.x, self.y, std::mem::take(&mut self.cells));
        self.x += std::mem::take(&mut self.filled) as i64;
    }

    /// Reads what begins with `byte`, and returns how many bytes that was.
    fn any_token(&mut self, byte: u8, here: Span<'_>) -> Result<usize, Error> {
        let too_far = || here.error("the run is too long: the limit on a pattern's side is 2^59 cells");
        let (length, mut taken) = (self.count.max(1) as i64, 1);
        match (byte, here.bytes().get(1)) {
            (b'0'..=b'9', _) => {
                self.count = Some(self.count * 10 + u64::from(byte - b'0'))
                    .filter(|&count| count <= MAX_COORDINATE as u64)
                    .ok_or_else(too_far)?;
                return Ok(taken);
            }
            (b'b' | b'.', _) => self.x += length,
            (b'A'..=b'X', _) => self.run(self.states.is_alive((byte - b'@').into(), here)?, length, here)?,
            (b'p'..=b'y', Some(letter @ b'A'..=b'X')) if self.states.highest > 1 => {
                let state = 24 * u32::from(byte - b'o') + u32::from(letter - b'@');
                self.run(self.states.is_alive(state, here)?, length, here)?;
                taken = 2;
            }
            // Some old files mark cells of interest with other letters.
            (b'o' | b'x' | b'y' | b'z', _) => self.run(true, length, here)?,
            (b'$', _) => (self.x, self.y) = (self.left, self.y + length),
            _ if let Some(space) = here.as_str().chars().next().filter(|c| c.is_whitespace()) => {
                return Ok(space.len_utf8());
            }
            _ => return Err(here.unexpected("RLE has only counts, b, o, $ and a closing !")),
        }
        self.count = 0;
        if self.x.max(self.y) > MAX_COORDINATE + Leaf::SIDE { Err(too_far()) } else { Ok(taken) }
    }

    fn run(&mut self, is_alive: bool, length: i64, here: Span<'_>) -> Result<(), Error> {
        if is_alive {
            here.check_leaves((length / Leaf::SIDE) as u64, self.canvas.limit)?;
            (0..length).step_by(64).for_each(|done| self.canvas.draw(self.x + done, self.y, low_bits(length - done)));
        }
        self.x += length;
        Ok(())
    }
}
