//! The live half of a table or a season: its viewers, its clocks, and what it does by itself.

use protocol::Code;
use store::Time;
use tokio::time::Instant;

use super::aggregate::Aggregate;
use super::replayed::Replayed;

pub(super) type Command<A> = <<A as Actor>::State as Aggregate>::Command;
pub(super) type Event<A> = <<A as Actor>::State as Aggregate>::Event;

/// It is only ever given a state that is stored.
pub(crate) trait Actor: Sized + Send + 'static {
    type State: Aggregate;
    type Timer: Send;
    type Message: Send;

    /// Brings viewers and clocks in line with the state.
    fn publish(&mut self, state: &Self::State, reason: PublishReason);

    /// A commit has opened this journal, or may have.
    fn on_opened(&self, child: Code);

    fn on_message(&mut self, state: &Self::State, message: Self::Message);

    fn next_alarm(&self, state: &Replayed<Self::State>) -> (Alarm<Self::Timer>, Instant);

    /// After a conflict the command is dropped, and the next alarm is worked out afresh.
    fn on_alarm(
        &mut self,
        state: &Replayed<Self::State>,
        timer: Self::Timer,
    ) -> impl Future<Output = store::Result<Option<Command<Self>>>> + Send;

    /// Players could not act for a while, through the server's fault. Nobody is to lose time by it.
    fn on_outage(&mut self);

    /// Sends every viewer a notice.
    fn notify(&self, text: &str);
}

/// Why a state is published.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PublishReason {
    /// The journal has been read from its start. Whatever was new in it has been published just before.
    Loaded,
    /// This server has stored events.
    Local,
    /// The journal has events that this server did not know of.
    Remote,
    /// An outage is over.
    Resumed,
}

pub(crate) enum Alarm<T> {
    Work(T),
    /// Costs somebody something, so it fires only if the server has been up all along.
    Deadline(T),
    /// Stores a new time at which the journal is due.
    Postpone(Time),
    Load,
    Unload,
}
