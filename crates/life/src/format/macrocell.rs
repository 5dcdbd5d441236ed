//! Golly's macrocell format: a quadtree with leaves of 8x8, one node to a line. It is never spread out.
//!
//! Golly centres the root one row below the origin, so reading moves the tree down a row and writing moves it up.

use std::io::Write;

use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::comments::HASH_TAGS;
use super::parsed::{Header, ParsedFile, Placement, ReadOptions};
use super::text::{Span, lines};
use crate::tree::{Arena, Canvas, EMPTY, Id, Leaf, LeafLimit, MAX_LEVEL, Root, ShiftDirection, Store, is_leaf};
use crate::{Error, Pattern};

const SMALLEST: u32 = 3;
const SIGNATURE: &str = "[M2] (parlor 2)";
/// parlor's first release centred the root on the origin, unless the world was bounded.
const FIRST_SIGNATURE: &str = "[M2] (parlor)";

/// A line of the file. Squares smaller than a leaf are kept as their numbers until a leaf takes them in.
#[derive(Clone, Copy)]
enum Square {
    /// At most 8x8, with a byte for each row. Only files with more than two states have the smaller sizes.
    Small {
        level: u32,
        cells: u64,
    },
    Sixteen([u32; 4]),
    Stored {
        level: u32,
        id: Id,
    },
}

impl Square {
    fn level(self) -> u32 {
        match self {
            Self::Sixteen(_) => SMALLEST + 1,
            Self::Small { level, .. } | Self::Stored { level, .. } => level,
        }
    }
}

struct TreeReader {
    store: Store,
    header: Header,
    /// By number; the first stands for every empty square.
    squares: Vec<Square>,
}

pub(super) fn read(text: &str, options: &ReadOptions) -> Result<ParsedFile, Error> {
    let squares = vec![Square::Small { level: SMALLEST, cells: 0 }];
    let mut reader = TreeReader { store: Store::new(), header: Header::default(), squares };
    let mut filled = lines(text).map(Span::trim).filter(|line| !line.is_empty());
    let is_from_first_release = filled.next().is_some_and(|line| line.bytes() == FIRST_SIGNATURE.as_bytes());
    for line in filled {
        if let Some(written) = line.strip_prefix("#R") {
            reader.header.read_rule(written, options)?;
        } else if let Some(value) =
            line.strip_prefix("#G").filter(|rest| !rest.as_str().starts_with(char::is_alphabetic))
        {
            reader.header.metadata.generation = value.generation()?;
        } else if line.starts_with("#") {
            HASH_TAGS.read(line, &mut reader.header.metadata);
        } else {
            let square = if line.bytes()[0].is_ascii_digit() { reader.node(line) } else { eight(line) }?;
            reader.squares.push(square);
            line.check_leaves((reader.store.bytes() / (2 * size_of::<Leaf>())) as u64, options.leaf_limit())?;
        }
    }
    let root = reader.root();
    let TreeReader { mut store, header, .. } = reader;
    let tree = if is_from_first_release && header.rule.is_none_or(|rule| rule.world.is_none()) {
        store.export(root)
    } else {
        store.export_shifted(root, ShiftDirection::Down, options.leaf_limit())?
    };
    Ok(ParsedFile { tree, header, frame: None, placement: Placement::Origin })
}

fn eight(line: Span<'_>) -> Result<Square, Error> {
    let (mut cells, mut x, mut y) = (0, 0, 0);
    for (at, character) in line.bytes().iter().enumerate() {
        match character {
            b'$' => (x, y) = (0, y + 1),
            b'.' | b'*' if x >= 8 || y >= 8 => return Err(line.skip(at).error("a leaf has at most 8 rows of 8 cells")),
            b'.' => x += 1,
            b'*' => (cells, x) = (cells | 1 << (8 * y + x), x + 1),
            _ => return Err(line.skip(at).unexpected("a macrocell leaf has only . * and $")),
        }
    }
    Ok(Square::Small { level: SMALLEST, cells })
}

impl TreeReader {
    fn node(&mut self, line: Span<'_>) -> Result<Square, Error> {
        let mut words = line.words();
        let mut next =
            || words.next().ok_or_else(|| line.error("a node is a level and the numbers of four earlier nodes"));
        let level = next()?.parse().filter(|level| (1..=MAX_LEVEL).contains(level));
        let level =
            level.ok_or_else(|| line.error(format!("a node's level must be from 1 to the limit of {MAX_LEVEL}")))?;
        let mut children = [0; 4];
        for child in &mut children {
            let word = next()?;
            if level == 1 {
                let state = word.parse().ok_or_else(|| word.error("expected the number of a state"))?;
                *child = self.header.states.is_alive(state, word)?.into();
                continue;
            }
            let is_child = |&number: &u32| {
                number == 0 || self.squares.get(number as usize).is_some_and(|square| square.level() == level - 1)
            };
            let problem = || word.error(format!("expected 0 or the number of an earlier node of level {}", level - 1));
            *child = word.parse().filter(is_child).ok_or_else(problem)?;
        }
        if let Some(extra) = words.next() {
            return Err(extra.error("a node has only four children"));
        }
        if level <= SMALLEST {
            let cells_of = |number: u32| match self.squares.get(number as usize) {
                _ if level == 1 => number.into(),
                Some(Square::Small { cells, .. }) => *cells,
                _ => 0,
            };
            let quarters = children.into_iter().zip([0, 1, 8, 9]);
            let cells = quarters.map(|(number, offset)| cells_of(number) << (offset << (level - 1))).sum();
            return Ok(Square::Small { level, cells });
        }
        if level < Leaf::LEVEL {
            return Ok(Square::Sixteen(children));
        }
        let id = if level == Leaf::LEVEL {
            let mut leaf = Leaf::EMPTY;
            self.draw_quarters(children, 16, [0, 0], &mut leaf);
            self.store.add_leaf(&leaf)
        } else {
            self.store.join(children.map(|number| match self.squares[number as usize] {
                Square::Stored { id, .. } => id,
                _ => EMPTY,
            }))
        };
        Ok(Square::Stored { level, id })
    }

    fn draw_quarters(&self, numbers: [u32; 4], side: usize, [x, y]: [usize; 2], leaf: &mut Leaf) {
        for (at, number) in numbers.into_iter().enumerate() {
            self.draw(self.squares[number as usize], [x + at % 2 * side, y + at / 2 * side], leaf);
        }
    }

    fn draw(&self, square: Square, [x, y]: [usize; 2], leaf: &mut Leaf) {
        match square {
            Square::Small { cells, .. } => {
                (y..).zip(cells.to_le_bytes()).for_each(|(y, row)| *leaf.row_mut(y) |= u32::from(row) << x)
            }
            Square::Sixteen(numbers) => self.draw_quarters(numbers, 8, [x, y], leaf),
            Square::Stored { id, .. } => *leaf = *self.store.arena.leaf(id),
        }
    }

    /// The last square, centred on the origin.
    fn root(&mut self) -> Root {
        match self.squares[self.squares.len() - 1] {
            Square::Stored { level, id } if level > Leaf::LEVEL => Root { id, level },
            small => {
                let (mut leaf, mut canvas, half) = (Leaf::EMPTY, Canvas::default(), 1 << (small.level() - 1));
                self.draw(small, [0, 0], &mut leaf);
                leaf.live_rows().for_each(|(y, row)| canvas.draw(-half, y - half, row.into()));
                canvas.into_root(&mut self.store, Default::default())
            }
        }
    }
}

struct TreeWriter<'a, W> {
    arena: &'a Arena,
    output: &'a mut W,
    /// The numbers of the lines so far, by their text.
    lines: FxHashMap<String, usize>,
    numbers: FxHashMap<Id, usize>,
}

pub(super) fn write(pattern: &Pattern, output: &mut impl Write) -> Result<(), Error> {
    let tree = match pattern.shift_to_default_corner() {
        [0, 0] => {
            let mut store = Store::new();
            let root = store.import(&pattern.tree);
            store.export_shifted(root, ShiftDirection::Up, LeafLimit::default())?
        }
        [dx, dy] => pattern.tree.translated(&dx.into(), &(dy - 1).into())?,
    };
    writeln!(output, "{SIGNATURE}\n#R {}", pattern.rule())?;
    if !pattern.generation().is_zero() {
        writeln!(output, "#G {}", pattern.generation())?;
    }
    HASH_TAGS.write(pattern, output)?;
    let mut writer =
        TreeWriter { arena: &tree.arena, output, lines: FxHashMap::default(), numbers: FxHashMap::default() };
    writer.square(tree.root.id, tree.root.level)?;
    Ok(())
}

impl<W: Write> TreeWriter<'_, W> {
    /// Writes a square after its parts, and returns its number.
    fn square(&mut self, id: Id, level: u32) -> std::io::Result<usize> {
        if id == EMPTY {
            return Ok(0);
        }
        if let Some(&number) = self.numbers.get(&id) {
            return Ok(number);
        }
        let number = if is_leaf(id) {
            self.part(self.arena.leaf(id), level, 0, 0)?
        } else {
            let children = self.arena.children(id);
            self.node(level, |writer, at| writer.square(children[at], level - 1))?
        };
        self.numbers.insert(id, number);
        Ok(number)
    }

    fn part(&mut self, leaf: &Leaf, level: u32, x: usize, y: usize) -> std::io::Result<usize> {
        if level > SMALLEST {
            let half = 1 << (level - 1);
            return self.node(level, |writer, at| writer.part(leaf, level - 1, x + at % 2 * half, y + at / 2 * half));
        }
        let mut line = String::new();
        for row in (y..y + 8).map(|y| (leaf.row(y) >> x) as u8) {
            line.extend((0..8 - row.leading_zeros()).map(|x| if row >> x & 1 == 1 { '*' } else { '.' }).chain(['$']));
        }
        match line.rfind('*') {
            Some(last) => self.line(line[..last + 2].to_owned()),
            None => Ok(0),
        }
    }

    fn node(
        &mut self,
        level: u32,
        mut child: impl FnMut(&mut Self, usize) -> std::io::Result<usize>,
    ) -> std::io::Result<usize> {
        match [child(self, 0)?, child(self, 1)?, child(self, 2)?, child(self, 3)?] {
            [0, 0, 0, 0] => Ok(0),
            [nw, ne, sw, se] => self.line(format!("{level} {nw} {ne} {sw} {se}")),
        }
    }

    fn line(&mut self, line: String) -> std::io::Result<usize> {
        if let Some(&number) = self.lines.get(&line) {
            return Ok(number);
        }
        writeln!(self.output, "{line}")?;
        self.lines.insert(line, self.lines.len() + 1);
        Ok(self.lines.len())
    }
}
