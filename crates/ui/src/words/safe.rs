//! Text from a peer, made fit for a terminal. A server is a peer too: nothing that it sends is trusted.

use std::borrow::Cow;

/// One line that cannot move the cursor, start an escape sequence or turn the text around it.
pub fn safe(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let shown = |c: char| match c {
        _ if !is_unsafe(c) => Some(c),
        _ if c.is_whitespace() => Some(' '),
        _ if c.is_control() => Some(char::REPLACEMENT_CHARACTER),
        _ => None,
    };
    text.chars().filter_map(shown).collect()
}

/// Like [`safe`], for a text whose line ends belong to it.
pub fn safe_lines(text: &str) -> String {
    text.lines().map(safe).collect::<Vec<_>>().join("\n")
}

fn is_unsafe(c: char) -> bool {
    let steers_direction =
        matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    c.is_control() || steers_direction || matches!(c, '\u{2028}' | '\u{2029}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_control_character_gets_through() {
        assert_eq!(safe("a\x1b[2Jb\u{9b}c\x07"), "a\u{fffd}[2Jb\u{fffd}c\u{fffd}");
        assert_eq!(safe("one\r\nline\u{2028}only"), "one  line only");
        assert_eq!(safe("ann\u{202e}bob\u{2066}"), "annbob");
    }

    #[test]
    fn every_script_and_emoji_is_left_alone() {
        let text = "Zoë 李 שלום می\u{200c}خواهم 👩\u{200d}🚀";
        assert_eq!(safe(text), text);
    }

    #[test]
    fn a_text_of_several_lines_keeps_them() {
        assert_eq!(safe_lines("a\r\n\nb\rc"), "a\n\nb c");
    }
}
