//! The lines that hold a pattern's name, author and comments.

use std::io::{self, Write};
use std::sync::Arc;

use super::text::Span;
use crate::Pattern;
use crate::metadata::Metadata;

/// How a format begins each kind of line.
pub(super) struct CommentTags {
    name: &'static str,
    author: &'static str,
    /// The first is written, and keeps a comment from being read as another kind of line.
    /// The last is the format's bare comment sign.
    comment: &'static [&'static str],
}

/// For RLE, macrocell and the two `.lif` formats.
pub(super) const HASH_TAGS: CommentTags = CommentTags { name: "#N ", author: "#O ", comment: &["#C ", "#D ", "#"] };
pub(super) const PLAINTEXT_TAGS: CommentTags =
    CommentTags { name: "!Name: ", author: "!Author: ", comment: &["! ", "!"] };

impl CommentTags {
    /// Keeps `line`, which is trimmed. Without a tag it is a comment, and so is a second name or author.
    pub fn read(&self, line: Span<'_>, metadata: &mut Metadata) {
        let after =
            |tag: &str| line.strip_prefix(tag).or(line.strip_prefix(tag.trim_end()).filter(|rest| rest.is_empty()));
        let (field, value) = match (after(self.name), after(self.author)) {
            (Some(name), _) => (&mut metadata.name, name.trim()),
            (_, Some(author)) => (&mut metadata.author, author.trim()),
            _ => return add_comment(self.comment.iter().find_map(|tag| after(tag)).unwrap_or(line), metadata),
        };
        match field {
            _ if value.is_empty() => {}
            None => *field = Some(printable(value).into()),
            Some(_) => add_comment(value, metadata),
        }
    }

    pub fn write(&self, pattern: &Pattern, output: &mut impl Write) -> io::Result<()> {
        let fields = [(self.name, pattern.name()), (self.author, pattern.author())];
        let fields = fields.into_iter().filter_map(|(tag, text)| Some((tag, text?)));
        let mut lines = fields.chain(pattern.comments().map(|text| (self.comment[0], text)));
        lines.try_for_each(|(tag, text)| writeln!(output, "{}", format!("{tag}{text}").trim_end()))
    }
}

fn add_comment(text: Span<'_>, metadata: &mut Metadata) {
    Arc::make_mut(&mut metadata.comments).extend([&printable(text), "\n"]);
}

/// A saved pattern may go to a terminal, which would obey control characters.
fn printable(text: Span<'_>) -> String {
    text.as_str().replace(|c: char| c.is_control() && c != '\t', "\u{fffd}")
}
