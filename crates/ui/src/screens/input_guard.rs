//! Drops the keys and clicks that were meant for what was on the screen a moment ago.

use std::time::Duration;

use tokio::time::Instant;

use crate::shell::{Input, Mouse};

/// The same key or click within this time is a slip of the finger.
const DOUBLE_TAP: Duration = Duration::from_millis(300);
/// Whoever stops typing for this long has seen the new screen.
const PAUSE: Duration = Duration::from_millis(700);

#[derive(Clone, Copy, Default)]
pub enum InputGuard {
    #[default]
    Open,
    DropsRepeat {
        of: Input,
        since: Instant,
    },
    DropsAll {
        since: Instant,
    },
}

impl InputGuard {
    /// After an input that has put something else under the cursor or the mouse.
    pub fn drop_repeat(&mut self, of: Input) {
        if !self.awaits_pause() {
            *self = InputGuard::DropsRepeat { of, since: Instant::now() };
        }
    }

    /// After the screen has changed unasked, perhaps in the middle of a word.
    pub fn drop_until_pause(&mut self) {
        *self = InputGuard::DropsAll { since: Instant::now() };
    }

    /// Whether every key is being dropped, which would look like a hang to someone who is not told.
    pub fn awaits_pause(&self) -> bool {
        matches!(self, InputGuard::DropsAll { since } if since.elapsed() < PAUSE)
    }

    pub fn admits(&mut self, input: Input) -> bool {
        match *self {
            _ if !matches!(input, Input::Key(_) | Input::Mouse(Mouse::Press, _)) => true,
            InputGuard::DropsRepeat { of, since } if since.elapsed() < DOUBLE_TAP && is_repeat(of, input) => false,
            _ if self.awaits_pause() => {
                self.drop_until_pause();
                false
            }
            _ => {
                *self = InputGuard::Open;
                true
            }
        }
    }
}

/// The mouse may move by a cell between the halves of a double click.
fn is_repeat(first: Input, second: Input) -> bool {
    match (first, second) {
        (Input::Mouse(_, first), Input::Mouse(_, second)) => {
            first.x.abs_diff(second.x) <= 1 && first.y.abs_diff(second.y) <= 1
        }
        _ => first == second,
    }
}
