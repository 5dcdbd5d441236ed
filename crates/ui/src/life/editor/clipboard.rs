//! Copying a pattern out, and pasting one in.

use std::io::{Cursor, ErrorKind};

use life::{Bounds, Error, Format, Pattern, ReadOptions, Rule};

use super::{EditResult, Editor};
use crate::life::camera::middle;

/// In base 64 this is still less than tmux and the usual terminals take.
const MAX_COPY_BYTES: usize = 512 << 10;

impl Editor {
    pub fn copy(&mut self, area: Option<&Bounds>) -> EditResult<&Pattern> {
        let copy = self.selected(area);
        self.check_blocks(copy.blocks())?;
        Ok(self.copied.insert(copy))
    }

    pub fn copied(&self) -> EditResult<&Pattern> {
        Ok(self.copied.as_ref().ok_or("Nothing is copied yet: c copies, and the terminal's own paste works too.")?)
    }

    /// `None` if it would be too long for a terminal.
    pub fn copied_rle(&self) -> EditResult<Option<String>> {
        let mut rle = Cursor::new(vec![0; MAX_COPY_BYTES].into_boxed_slice());
        match self.copied()?.write(Format::Rle, &mut rle) {
            Ok(()) => Ok(Some(String::from_utf8_lossy(&rle.get_ref()[..rle.position() as usize]).into())),
            Err(Error::Io(error)) if error.kind() == ErrorKind::WriteZero => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    pub fn paste_copy(&mut self) -> EditResult<Rule> {
        self.paste(&self.copied()?.clone())
    }

    /// Makes a pattern float, and returns its own rule. An empty world takes that rule, with the name and the comments.
    pub fn paste(&mut self, pattern: &Pattern) -> EditResult<Rule> {
        let bounds = pattern.bounds().ok_or("That has no live cells.")?;
        // A picture names no rule, and must not undo one that was chosen.
        let keeps_rule = pattern.rule() == Rule::LIFE && self.pattern().rule() != Rule::LIFE;
        let is_adopted = self.timeline.current().bounds.is_none() && !keeps_rule;
        let ground = if is_adopted { pattern.cleared(&bounds) } else { self.pattern().clone() };
        self.float(pattern, &middle(&bounds), ground)?;
        Ok(pattern.rule())
    }

    /// A pattern in any format that is text, within the quota.
    pub fn read(&self, text: &str) -> Result<Pattern, Error> {
        let mut options = ReadOptions::default();
        (options.any_size, options.max_blocks) = (true, Some(self.max_blocks));
        Pattern::read(text.as_bytes(), &options)
    }
}
