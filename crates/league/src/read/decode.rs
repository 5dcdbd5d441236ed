//! From bytes to text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::Remark;

const SAVE_AS: &str = "save it as CSV in UTF-8, or as xlsx";

pub(crate) fn decode<'a>(bytes: &'a [u8], warnings: &mut Vec<Remark>) -> Result<Cow<'a, str>, Remark> {
    let foreign: [(&[u8], _); 5] = [
        (b"%PDF", "a PDF"),
        (b"{\\rtf", "rich text"),
        (b"\xff\xfe\0\0", "UTF-32"),
        (b"\0\0\xfe\xff", "UTF-32"),
        (b"\x1f\x8b", "compressed"),
    ];
    if let Some((_, kind)) = foreign.into_iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(Remark::overall(format!("the file is {kind}: {SAVE_AS}")));
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked(bytes), 0));
    let bytes = &bytes[mark..];
    let text = match encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) => text,
        None if encoding == UTF_8 => legacy(bytes, warnings).into(),
        None => return Err(Remark::overall(format!("the file is damaged UTF-16: {SAVE_AS}"))),
    };
    let start = || text.chars().take(2000);
    let strange = |letter: &char| letter.is_control() && !letter.is_whitespace() && !"\0\u{1b}\u{1a}".contains(*letter);
    if start().filter(strange).count() * 40 > start().count().max(40) {
        return Err(Remark::overall(format!("the file is not text: {SAVE_AS}")));
    }
    // Old programs end a file with Ctrl-Z, or pad it with zeros.
    let padding = ['\u{1a}', '\0'];
    Ok(if text.ends_with(padding) { text.trim_end_matches(padding).to_owned().into() } else { text })
}

/// UTF-16 without a byte order mark gives itself away by the zero halves of its Latin letters and line ends.
fn unmarked(bytes: &[u8]) -> &'static Encoding {
    let start = &bytes[..bytes.len().min(2000)];
    let [even, odd] = [0, 1].map(|parity| start.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count());
    let plenty = (start.len() / 20).max(2);
    match () {
        () if odd >= plenty && odd > 3 * even => UTF_16LE,
        () if even >= plenty && even > 3 * odd => UTF_16BE,
        () => UTF_8,
    }
}

/// Line by line, because a file that two programs have added to can be UTF-8 in part.
fn legacy(bytes: &[u8], warnings: &mut Vec<Remark>) -> String {
    let (mut text, mut foreign_script) = (String::with_capacity(bytes.len()), false);
    for line in bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
        if let Ok(line) = str::from_utf8(line) {
            text += line;
        } else {
            foreign_script |= line.windows(4).any(|run| run.iter().all(|&byte| byte > 0xa0));
            text += &WINDOWS_1252.decode_without_bom_handling(line).0;
        }
    }
    if foreign_script {
        warnings.push(Remark::overall(format!("the file was read as Windows-1252; if names look wrong, {SAVE_AS}")));
    }
    text
}
