//! How far the making of a schedule has come.

use std::ops::ControlFlow;

use crate::SearchProgress;

/// What [`ScheduleOptions::schedule_with_progress`](crate::ScheduleOptions::schedule_with_progress) is doing. Where
/// there are two numbers, they are what is done and what there is to do in all.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ScheduleProgress {
    /// Drawing the divisions.
    Drawing(usize, usize),
    /// Searching for a lower carry-over effect, for longer than is usual.
    Searching(SearchProgress),
    /// Giving the matches their times.
    Placing(usize, usize),
    /// Sharing out the early and the late times.
    Balancing(usize, usize),
}

pub(crate) type Watch<'a> = dyn FnMut(ScheduleProgress) -> ControlFlow<()> + 'a;
