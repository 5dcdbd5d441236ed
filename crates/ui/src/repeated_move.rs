//! A move that is made again for as long as it is the only one, such as drawing until a card fits.

use protocol::{Code, Request, SmolStr, State};

#[derive(Default)]
pub struct RepeatedMove {
    /// The table, the `seq` that the move last answered, and its name.
    sent: Option<(Code, u64, SmolStr)>,
}

impl RepeatedMove {
    /// `name` has just been accepted as the answer to the state with this `seq`.
    pub fn after(table: Code, seq: u64, name: SmolStr) -> RepeatedMove {
        RepeatedMove { sent: Some((table, seq, name)) }
    }

    pub fn is_running(&self) -> bool {
        self.sent.is_some()
    }

    /// The request that goes on with it. Any state but the one that its own move led to ends it.
    pub fn next(&mut self, state: &State) -> Option<Request> {
        let (table, seq, name) = self.sent.take_if(|(table, seq, _)| (*table, *seq) != (state.table, state.seq))?;
        (state.table == table && state.seq == seq + 1 && state.legal == [name.clone()]).then(|| {
            *self = RepeatedMove::after(table, state.seq, name.clone());
            Request::Move { table: table.into(), seq: state.seq, name }
        })
    }
}
