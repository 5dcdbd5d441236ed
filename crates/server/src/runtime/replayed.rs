//! A state with its place in its journal: from stored events to the state, and from a change to a commit. Pure.

use std::ops::Deref;

use protocol::{Code, ErrorCode, Refusal, Status};
use store::{Append, Commit, Journal, JournalMeta, PlayerId, Time};

use super::aggregate::{Aggregate, ApplyError, Change, Summary};
use super::env::Env;

pub(crate) struct Replayed<S> {
    state: S,
    code: Code,
    /// The events so far, and so the journal's position for the next.
    pub length: usize,
    /// The time of the last event.
    pub touched: Time,
    /// When the store takes the journal to be due.
    pub due: Option<Time>,
}

/// Whether a command changes anything, unless it is refused.
pub(super) type Outcome = Result<bool, Refusal>;

/// Changes that have been applied, on their way to one commit.
#[derive(Default)]
pub(super) struct Draft {
    /// The journal's length before them.
    pub position: usize,
    lines: Vec<u8>,
    /// The summary before them, once there is one that can change it.
    before: Option<Summary>,
    children: Vec<Append>,
}

impl<S> Deref for Replayed<S> {
    type Target = S;

    fn deref(&self) -> &S {
        &self.state
    }
}

impl<S: Aggregate> Replayed<S> {
    /// Replays the journal's first `length` events.
    pub fn replay(code: Code, journal: &Journal, length: usize) -> Result<Self, ApplyError> {
        let mut events = journal.events.lines().take(length).map(serde_json::from_str);
        let state = S::open(code, events.next().ok_or("it has no events")??)?;
        let mut replayed = Replayed { state, code, length: 1, touched: journal.touched, due: journal.due };
        for (number, event) in (2..).zip(events) {
            let applied = event.map_err(ApplyError::from).and_then(|event| replayed.apply(&event));
            applied.map_err(|why| format!("event {number}: {why}"))?;
        }
        Ok(replayed)
    }

    /// Names this state among all that any journal has ever had.
    pub fn version(&self) -> (Code, usize) {
        (self.code, self.length)
    }

    pub fn apply(&mut self, event: &S::Event) -> Result<(), ApplyError> {
        self.state.apply(event).map(|()| self.length += 1)
    }

    /// A new journal, and the commit that opens it.
    pub fn create(code: Code, first: S::Event, rest: Change<S>, env: &dyn Env) -> Result<(Self, Commit), ApplyError> {
        let nothing = Summary { status: Status::Waiting, members: Vec::new(), due: None, listing: None };
        let mut draft = Draft { before: Some(nothing), ..Draft::default() };
        write_event(&mut draft.lines, &first);
        let mut replayed = Replayed { state: S::open(code, first)?, code, length: 1, touched: env.now(), due: None };
        replayed.change(&mut draft, rest, env)?;
        let commit = replayed.finish(draft, env);
        Ok((replayed, commit))
    }

    pub(super) fn draft(&self) -> Draft {
        Draft { position: self.length, lines: Vec::with_capacity(32), ..Draft::default() }
    }

    /// The commit that changes nothing but the time at which the journal is due.
    pub fn postpone(&mut self, due: Time, now: Time) -> Commit {
        self.due = Some(due);
        let summary = self.stored_summary();
        let meta = Some(Box::new(meta::<S>(&summary.members.clone(), summary)));
        vec![Append { code: self.code, position: self.length, events: String::new(), at: now, meta }]
    }

    /// Until the draft is stored, the state is ahead of the journal. After an [`ApplyError`], which only a bug explains,
    /// it is of no more use.
    pub(super) fn execute(
        &mut self,
        draft: &mut Draft,
        command: &S::Command,
        env: &dyn Env,
    ) -> Result<Outcome, ApplyError> {
        let (length, change) = match self.decide(command, env) {
            Ok(change) if !change.events.is_empty() => (self.length, change),
            decided => return Ok(decided.map(|_| false)),
        };
        let is_move = S::is_move(&change.events[0]);
        match self.change(draft, change, env) {
            Err(why) if is_move && self.length == length => Ok(Err(ErrorCode::IllegalMove.because(why))),
            applied => applied.map(|()| Ok(true)),
        }
    }

    /// Applies the change and what follows from it.
    fn change(&mut self, draft: &mut Draft, mut change: Change<S>, env: &dyn Env) -> Result<(), ApplyError> {
        loop {
            for event in &change.events {
                if draft.before.is_none() && !S::keeps_summary(event) {
                    draft.before = Some(self.stored_summary());
                }
                self.apply(event)?;
                write_event(&mut draft.lines, event);
            }
            for (code, first) in change.opened {
                draft.children.extend(Replayed::<S::Child>::create(code, first, Change::default(), env)?.1);
            }
            change = self.state.follow_up(env);
            if change.events.is_empty() {
                return Ok(());
            }
        }
    }

    /// The commit has this journal's append first.
    pub(super) fn finish(&mut self, Draft { position, lines, before, children }: Draft, env: &dyn Env) -> Commit {
        self.touched = env.now();
        let changed = before.map(|before| (before, self.summary(self.touched))).filter(|(old, new)| old != new);
        let meta = changed.map(|(before, after)| {
            let has_ended = before.status != Status::Over && after.status == Status::Over;
            let finished = has_ended.then(|| self.finished_game(env)).flatten();
            self.due = after.due;
            Box::new(JournalMeta { finished, ..meta::<S>(&before.members, after) })
        });
        let events = String::from_utf8(lines).expect("JSON is UTF-8");
        [Append { code: self.code, position, events, at: self.touched, meta }].into_iter().chain(children).collect()
    }

    fn stored_summary(&self) -> Summary {
        Summary { due: self.due, ..self.summary(self.touched) }
    }
}

fn meta<S: Aggregate>(members_before: &[PlayerId], Summary { status, members, due, listing }: Summary) -> JournalMeta {
    let without = |all: &[PlayerId], some: &[PlayerId]| all.iter().copied().filter(|it| !some.contains(it)).collect();
    let (joined, left) = (without(&members, members_before), without(members_before, &members));
    let (listing, public) = listing.unzip();
    JournalMeta { kind: S::KIND, status, due, listing, public: public == Some(true), joined, left, finished: None }
}

fn write_event(lines: &mut Vec<u8>, event: &impl serde::Serialize) {
    serde_json::to_writer(&mut *lines, event).expect("events are plain data");
    lines.push(b'\n');
}
