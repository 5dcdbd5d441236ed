//! Run-length encoding: comments and a header here, the runs in [`runs`].

mod runs;
mod write;

use num_bigint::BigInt;

use super::comments::HASH_TAGS;
use super::parsed::{Header, ParsedFile, Placement, ReadOptions};
use super::text::{Span, lines};
use crate::geometry::{MAX_COORDINATE, Rect};
use crate::tree::{Canvas, split_coordinate};
use crate::{Bounds, Error};
pub(super) use write::write;

#[derive(Default)]
struct RleHeader {
    position: Option<[BigInt; 2]>,
    size: Option<[i64; 2]>,
    common: Header,
}

pub(super) fn is_header(line: Span<'_>) -> bool {
    ["x", "y", "rule"].iter().any(|key| line.strip_prefix(key).is_some_and(|rest| rest.trim().starts_with("=")))
}

pub(super) fn read(text: &str, options: &ReadOptions) -> Result<ParsedFile, Error> {
    let (mut header, mut body) = (RleHeader::default(), None);
    for line in lines(text).map(Span::trim).filter(|line| !line.is_empty()) {
        if line.starts_with("#") {
            header.read_comment(line, options)?;
        } else if is_header(line) {
            header.read_keys(line, options)?;
        } else {
            body = Some(line.onwards());
            break;
        }
    }

    // Without a position, a bounded world has the header's box in its middle.
    let is_bounded = header.common.rule_to_run(options).world.is_some();
    let centred = header.size.filter(|_| is_bounded).map(|size| size.map(|side| BigInt::from(-(side / 2))));
    let position = header.position.or(centred);
    let placement = if position.is_none() && is_bounded { Placement::Frame } else { Placement::Origin };
    let [x, y] = position.unwrap_or_default();
    let ((leaf_x, left), (leaf_y, top)) = (split_coordinate(&x), split_coordinate(&y));
    let canvas =
        body.map_or(Ok(Canvas::default()), |body| runs::read(body, [left, top], options.canvas(), &mut header.common))?;
    let frame = header.size.filter(|size| size[0] > 0 && size[1] > 0);
    let frame =
        frame.and_then(|[width, height]| Bounds { x, y, ..Bounds::from(&Rect::new(0, 0, width, height)) }.to_rect());
    Ok(ParsedFile { tree: canvas.into_tree([leaf_x, leaf_y]), header: header.common, frame, placement })
}

fn position(span: Span<'_>) -> Option<[BigInt; 2]> {
    let mut words = span.words();
    Some([words.next()?.parse()?, words.next()?.parse()?])
}

/// A value runs up to the next key, because a rule may have a comma in its world, and `=` at the end of a MAP.
fn value_length(text: &[u8]) -> usize {
    let is_separator = |byte: &u8| *byte == b',' || byte.is_ascii_whitespace();
    let next_key = text.iter().position(is_separator).and_then(|first| {
        let equals = first + text[first..].iter().position(|&byte| byte == b'=')?;
        text[..equals].trim_ascii_end().iter().rposition(is_separator)
    });
    next_key.map_or(text.len(), |separator| separator + 1)
}

impl RleHeader {
    fn read_comment(&mut self, line: Span<'_>, options: &ReadOptions) -> Result<(), Error> {
        if let Some(keys) = line.strip_prefix("#CXRLE") {
            let value =
                |key| (0..keys.bytes().len()).find_map(|at| keys.skip(at).strip_prefix(key)?.trim().strip_prefix("="));
            if let Some(value) = value("Pos") {
                self.position =
                    Some(position(value).ok_or_else(|| value.error("expected a position, as in Pos=-3,12"))?);
            }
            if let Some(value) = value("Gen") {
                self.common.metadata.generation = value.generation()?;
            }
            return Ok(());
        }
        let is_rule = |rest: Span<'_>| {
            line.bytes()[1] == b'r'
                || line.starts_with("#R") && rest.bytes().contains(&b'/') && rest.words().count() <= 2
        };
        match line.strip_prefix("#R ").or(line.strip_prefix("#P ")) {
            Some(rest) if let Some(corner) = position(rest) => _ = self.position.get_or_insert(corner),
            Some(rest) if is_rule(rest) => self.common.read_rule(rest, options)?,
            _ => HASH_TAGS.read(line, &mut self.common.metadata),
        }
        Ok(())
    }

    fn read_keys(&mut self, line: Span<'_>, options: &ReadOptions) -> Result<(), Error> {
        let mut rest = line;
        while let Some((key, after)) = rest.split_once(|byte| byte == b'=') {
            let after = after.trim();
            let length = value_length(after.bytes());
            let value = after.take(length).trim();
            let value = value.take(value.bytes().strip_suffix(b",").unwrap_or(value.bytes()).len()).trim();
            match &*key.trim().bytes().to_ascii_lowercase() {
                key @ (b"x" | b"y") => {
                    let side = value.parse().filter(|side| (0..=MAX_COORDINATE).contains(side));
                    self.size.get_or_insert_default()[usize::from(key == b"y")] =
                        side.ok_or_else(|| value.error("expected a size from 0 to the limit of 2^59"))?;
                }
                b"rule" => self.common.read_rule(value, options)?,
                _ => {}
            }
            rest = after.skip(length);
        }
        Ok(())
    }
}
