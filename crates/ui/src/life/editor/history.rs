//! Undo and redo.

use std::collections::VecDeque;

const MAX_STEPS: usize = 1000;

/// The states before and after the present one. Each way it keeps the nearest, and as many more as fit in its memory.
pub struct History<T> {
    earlier: VecDeque<T>,
    later: VecDeque<T>,
    bytes: fn(&T) -> usize,
    max_bytes: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Undo,
    Redo,
}

impl<T> History<T> {
    pub fn new(bytes: fn(&T) -> usize, max_bytes: usize) -> History<T> {
        History { earlier: VecDeque::new(), later: VecDeque::new(), bytes, max_bytes }
    }

    /// Takes note of the state that a change has replaced.
    pub fn record(&mut self, state: T) {
        self.later.clear();
        self.keep(Step::Undo, state);
    }

    /// The state to go to from `present`, if there is one.
    pub fn step(&mut self, step: Step, present: T) -> Option<T> {
        let state = self.states(step).pop_back()?;
        self.keep(if step == Step::Undo { Step::Redo } else { Step::Undo }, present);
        Some(state)
    }

    fn states(&mut self, step: Step) -> &mut VecDeque<T> {
        if step == Step::Undo { &mut self.earlier } else { &mut self.later }
    }

    fn keep(&mut self, step: Step, state: T) {
        let (bytes, max_bytes) = (self.bytes, self.max_bytes / 2);
        let states = self.states(step);
        states.push_back(state);
        let mut total: usize = states.iter().map(bytes).sum();
        while states.len() > 1 && (total > max_bytes || states.len() > MAX_STEPS) {
            total -= states.pop_front().as_ref().map_or(0, bytes);
        }
    }
}
