//! What a person does at a terminal.

use ratatui::layout::Position;

/// The bytes of the longest paste that any screen takes. A device must not lose a part of a shorter one.
pub const MAX_PASTE_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Key(Key),
    Mouse(Mouse, Position),
    /// A character of pasted text. It may be typed into a field, and never acts as a command. The only control
    /// characters are `\n`, for any kind of line end, and `\t`.
    Pasted(char),
    /// Follows the last character of a paste.
    PasteEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// Never a control character.
    Char(char),
    /// With a lower-case letter.
    Ctrl(char),
    /// With an ASCII character. A terminal sends it as Escape and that character at once.
    Alt(char),
    Enter,
    Esc,
    Tab,
    BackTab,
    Backspace,
    Delete,
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
    F1,
}

/// The left button and the wheel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mouse {
    Press,
    Drag,
    Release,
    WheelUp,
    WheelDown,
}

impl Key {
    /// The key that a hint names, if it names just one.
    pub(super) fn named(name: &str) -> Option<Key> {
        match name {
            "enter" => Some(Key::Enter),
            "esc" => Some(Key::Esc),
            "tab" => Some(Key::Tab),
            "space" => Some(Key::Char(' ')),
            _ => name.parse().ok().filter(char::is_ascii_graphic).map(Key::Char),
        }
    }
}

impl From<Key> for Input {
    fn from(key: Key) -> Input {
        Input::Key(key)
    }
}
