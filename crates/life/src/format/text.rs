//! From bytes as people save them to lines, and from a place in a line to an error.

use std::io::Read;
use std::str::FromStr;

use flate2::read::MultiGzDecoder;
use num_bigint::{BigInt, BigUint};

use crate::Error;
use crate::geometry::MAX_COORDINATE;
use crate::tree::{Canvas, LeafLimit};

/// The largest file that can be read, in bytes, both packed and unpacked.
pub const MAX_BYTES: u64 = 256 << 20;

/// The whole input, unpacked.
pub(super) fn load(input: impl Read) -> Result<Vec<u8>, Error> {
    let mut bytes = read_all(input, "has")?;
    if bytes.starts_with(&[0x1f, 0x8b]) {
        bytes = read_all(MultiGzDecoder::new(&*bytes), "unpacks to").map_err(|error| match error {
            Error::Io(error) => std::io::Error::other(format!("the gzip data is damaged: {error}")).into(),
            other => other,
        })?;
    }
    Ok(bytes)
}

fn read_all(input: impl Read, verb: &str) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    if input.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(Error::TooLarge(format!("the file is too large: it {verb} more than the limit of 256 MiB")));
    }
    Ok(bytes)
}

/// A part of the text that knows where it stands, for error messages.
#[derive(Clone, Copy)]
pub(super) struct Span<'a> {
    text: &'a str,
    start: usize,
    end: usize,
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = Span<'_>> + Clone {
    Span { text, start: 0, end: text.len() }.lines()
}

impl<'a> Span<'a> {
    /// Lines end in LF, CRLF or CR. The last ending does not start another line.
    pub fn lines(mut self) -> impl Iterator<Item = Self> + Clone {
        std::iter::from_fn(move || {
            let rest = Some(self.bytes()).filter(|rest| !rest.is_empty())?;
            let length = rest.iter().position(|&byte| byte == b'\n' || byte == b'\r').unwrap_or(rest.len());
            let line = self.take(length);
            self = self.skip(length + if rest[length..].starts_with(b"\r\n") { 2 } else { 1 });
            Some(line)
        })
    }

    pub fn bytes(self) -> &'a [u8] {
        &self.text.as_bytes()[self.start..self.end]
    }

    /// Empty if the span begins or ends within a character.
    pub fn as_str(self) -> &'a str {
        self.text.get(self.start..self.end).unwrap_or_default()
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn starts_with(self, prefix: &str) -> bool {
        self.bytes().get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
    }

    pub fn strip_prefix(self, prefix: &str) -> Option<Self> {
        self.starts_with(prefix).then(|| self.skip(prefix.len()))
    }

    pub fn skip(self, count: usize) -> Self {
        Self { start: self.end.min(self.start + count), ..self }
    }

    pub fn take(self, count: usize) -> Self {
        Self { end: self.end.min(self.start + count), ..self }
    }

    /// White space is all of Unicode's, since a copy from a web page may have no-break spaces.
    pub fn trim_end(self) -> Self {
        self.take(self.as_str().trim_end().len())
    }

    pub fn trim(self) -> Self {
        self.split_indent().1.trim_end()
    }

    /// The white space at the start, and the rest.
    pub fn split_indent(self) -> (Self, Self) {
        let indent = self.as_str().len() - self.as_str().trim_start().len();
        (self.take(indent), self.skip(indent))
    }

    /// From here to the end of the text.
    pub fn onwards(self) -> Self {
        Self { end: self.text.len(), ..self }
    }

    /// What comes before and after the first `separator`.
    pub fn split_once(self, separator: impl Fn(u8) -> bool) -> Option<(Self, Self)> {
        let at = self.bytes().iter().position(|&byte| separator(byte))?;
        Some((self.take(at), self.skip(at + 1)))
    }

    /// The parts between spaces and commas.
    pub fn words(self) -> impl Iterator<Item = Self> {
        let mut rest = Some(self);
        let parts = std::iter::from_fn(move || {
            let span = rest?;
            let split = span.split_once(|byte| byte == b',' || byte.is_ascii_whitespace());
            rest = split.map(|(_, after)| after);
            Some(split.map_or(span, |(word, _)| word))
        });
        parts.filter(|word| !word.is_empty())
    }

    /// No number in a pattern is longer than this, and long ones are slow to convert.
    pub fn parse<T: FromStr>(self) -> Option<T> {
        Some(self.as_str()).filter(|digits| digits.len() <= 400)?.parse().ok()
    }

    /// Exactly two coordinates.
    pub fn coordinates(self) -> Result<[i64; 2], Error> {
        let mut words = self.words();
        let (Some(x), Some(y), None) = (words.next(), words.next(), words.next()) else {
            return Err(self.trim().error("expected two whole numbers, x and y"));
        };
        let coordinate = |word: Self| {
            let number = word.parse().filter(|number| (-MAX_COORDINATE..=MAX_COORDINATE).contains(number));
            number.ok_or_else(|| word.error("expected a whole number within the limit of 2^59 either way"))
        };
        Ok([coordinate(x)?, coordinate(y)?])
    }

    /// A generation's number, up to the next white space. Golly allows commas in it, and a sign.
    pub fn generation(self) -> Result<BigUint, Error> {
        let text = self.trim();
        let word = text.split_once(|byte| byte.is_ascii_whitespace()).map_or(text, |(word, _)| word);
        let digits = word.as_str().replace(',', "");
        let number = lines(&digits).next().and_then(Span::parse::<BigInt>);
        let number =
            number.ok_or_else(|| word.error("expected a generation, in at most 400 digits and nothing else"))?;
        // Of a negative one, only what matters under B0 is kept: whether it is odd.
        Ok(number.to_biguint().unwrap_or_else(|| number.bit(0).into()))
    }

    /// Fails if what has been drawn so far is over the limit.
    pub fn check_size(self, canvas: &Canvas) -> Result<(), Error> {
        self.check_leaves(canvas.leaf_count(), canvas.limit)
    }

    pub fn check_leaves(self, leaves: u64, limit: LeafLimit) -> Result<(), Error> {
        limit.check(leaves).map_err(|error| self.error(error.to_string()))
    }

    /// The error for the first character, which is not what the format `allows`.
    pub fn unexpected(self, allows: &str) -> Error {
        let found = match self.as_str().chars().next() {
            Some('\t') => "a tab, whose width is unknown".into(),
            Some(char::REPLACEMENT_CHARACTER) | None => "a byte that is not text".into(),
            Some(character) => format!("{character:?}"),
        };
        self.error(format!("found {found}; {allows}"))
    }

    #[cold]
    pub fn error(self, problem: impl Into<String>) -> Error {
        let (index, line) =
            lines(self.text).enumerate().take_while(|(_, line)| line.start <= self.start).last().unwrap_or((0, self));
        let column = line.onwards().take(self.start - line.start).as_str().chars().count() + 1;
        Error::Syntax { line: index + 1, column, problem: problem.into() }
    }
}
