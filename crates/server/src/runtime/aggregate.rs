//! The pure half of a table or a season: the same journal always gives the same state.

use protocol::{Code, Refusal, SmolStr, Status};
use serde::Serialize;
use serde::de::DeserializeOwned;
use store::{FinishedGame, JournalKind, PlayerId, Time};

use super::env::Env;

/// Why an event cannot follow those before it. In a stored journal this is damage.
pub(crate) type ApplyError = Box<dyn std::error::Error + Send + Sync>;

pub(crate) trait Aggregate: Sized + Send + Sync + 'static {
    type Event: Serialize + DeserializeOwned + Send;
    type Command: Send + Sync;
    /// The kind of journal that this one opens in its own commits.
    type Child: Aggregate;
    const KIND: JournalKind;
    /// What people call it.
    const NOUN: &str;

    fn open(code: Code, first: Self::Event) -> Result<Self, ApplyError>;

    /// An event that does not apply changes nothing.
    fn apply(&mut self, event: &Self::Event) -> Result<(), ApplyError>;

    /// Empty if the command is allowed and there is nothing to do.
    fn decide(&self, command: &Self::Command, env: &dyn Env) -> Result<Change<Self>, Refusal>;

    /// What follows by itself, in the same commit. It is asked until it is empty.
    fn follow_up(&self, _: &dyn Env) -> Change<Self> {
        Change::default()
    }

    /// `touched` is the time of the last event.
    fn summary(&self, touched: Time) -> Summary;

    /// Those of whom it is shown whether they are connected.
    fn players(&self) -> Vec<PlayerId>;

    /// What counts towards the ratings, asked once, when the status has become `Over`.
    fn finished_game(&self, _: &dyn Env) -> Option<FinishedGame> {
        None
    }

    /// Viewers are shown the state after every move. Whether one is legal shows only when it is applied.
    fn is_move(_: &Self::Event) -> bool {
        false
    }

    /// Whether the event cannot change the summary, so that working it out can be spared.
    fn keeps_summary(_: &Self::Event) -> bool {
        false
    }

    /// Whether the command may be stored in one commit with others, so that viewers see only the state after them all.
    fn may_share_commit(command: &Self::Command) -> bool;
}

/// What is stored in one commit.
pub(crate) struct Change<S: Aggregate> {
    pub events: Vec<S::Event>,
    /// New journals, each with its first event.
    pub opened: Vec<(Code, <S::Child as Aggregate>::Event)>,
}

impl<S: Aggregate> Change<S> {
    pub fn of(events: impl IntoIterator<Item = S::Event>) -> Self {
        Change { events: events.into_iter().collect(), opened: Vec::new() }
    }
}

impl<S: Aggregate> Default for Change<S> {
    fn default() -> Self {
        Change::of([])
    }
}

/// What the store knows of a journal without reading it.
#[derive(PartialEq)]
pub(crate) struct Summary {
    pub status: Status,
    pub members: Vec<PlayerId>,
    /// When it needs attention although nobody asks for it.
    pub due: Option<Time>,
    /// How a list shows it, and whether others than its members find it there.
    pub listing: Option<(SmolStr, bool)>,
}
