//! The measures of a schedule's fairness, and the bounds that no schedule can pass.

use serde::Serialize;

use super::draft::Draft;
use super::options::ScheduleOptions;

/// How fair a schedule is. It serializes as the `quality` of the tool's JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Quality {
    /// How often a team is at home in two successive matches, or away in both, summed over the teams.
    pub breaks: u64,
    /// The fewest rounds from one meeting of a pair to their next. `None` for a single leg.
    pub rematch_gap: Option<u32>,
    /// The most home matches, or away matches, that any team has in a row.
    pub longest_run: u32,
    /// For every two teams `a` and `b`, the square of the number of teams that meet `a` and then `b`, summed. It is
    /// taken over the first leg, whose last round is followed by its first.
    pub carry_over: u64,
    /// The best that each measure can be when the others are ignored.
    pub best: QualityBounds,
}

/// What no schedule for as many teams and legs, and mirrored or not alike, can improve on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct QualityBounds {
    /// The fewest breaks.
    pub breaks: u64,
    /// The widest gap.
    pub rematch_gap: Option<u32>,
    /// The shortest that the longest run can be.
    pub longest_run: u32,
    /// A floor under the carry-over effect: every succession of two opponents occurs once.
    pub carry_over: u64,
}

impl Quality {
    /// Of two divisions together: the sums of what is counted, and the worse of the other measures.
    pub(super) fn with(self, other: Self) -> Self {
        let (best, others) = (self.best, other.best);
        Self {
            breaks: self.breaks + other.breaks,
            rematch_gap: self.rematch_gap.min(other.rematch_gap),
            longest_run: self.longest_run.max(other.longest_run),
            carry_over: self.carry_over + other.carry_over,
            best: QualityBounds {
                breaks: best.breaks + others.breaks,
                rematch_gap: best.rematch_gap.min(others.rematch_gap),
                longest_run: best.longest_run.max(others.longest_run),
                carry_over: best.carry_over + others.carry_over,
            },
        }
    }

    pub(super) fn measure(Draft { base, order, .. }: &Draft, plan: &ScheduleOptions) -> Self {
        let (teams, legs) = (base.teams as u64, u64::from(plan.legs));
        // Of an even number, only two teams can alternate through a leg, and mirroring gives the others a break at
        // each join as well. Of an odd number all can, and then all have a break at a mirrored join.
        let joins = if plan.mirrored { legs - 1 } else { 0 };
        let breaks = if teams % 2 == 0 { (teams - 2) * (legs + joins) } else { teams * joins };
        let longest_run = match breaks {
            0 => 1,
            _ if teams == 4 && joins > 0 => 3,
            _ => 2,
        };
        let rematch_gap = (legs > 1).then_some(base.rounds as u32);
        let runs = order.runs(base);
        Self {
            breaks: runs.breaks,
            rematch_gap: order.rematch_gap(base),
            longest_run: runs.longest,
            carry_over: base.carry_over(),
            best: QualityBounds { breaks, rematch_gap, longest_run, carry_over: teams * (teams - 1) },
        }
    }
}
