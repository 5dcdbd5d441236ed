//! What a state or a line of chat means for the one who was sent it.

use crate::{Chat, ChatLine, Code, Player, State, Status};

impl State {
    /// None for a watcher.
    pub fn me(&self) -> Option<&Player> {
        self.players.get(self.you?.index())
    }

    /// Whether the viewer has a seat in a game that is not over for them.
    pub fn is_mine(&self) -> bool {
        self.status != Status::Over && self.me().is_some_and(|me| !me.resigned)
    }

    /// Whether a place is kept for the viewer, who has yet to take it.
    pub fn awaits_me(&self) -> bool {
        self.status == Status::Waiting && self.me().is_some_and(|me| me.awaited)
    }

    /// Whether the viewer has a move to make or a place to take.
    pub fn needs_me(&self) -> bool {
        !self.legal.is_empty() || self.awaits_me()
    }

    pub fn is_alone_against_bots(&self) -> bool {
        self.you.is_some() && self.players.iter().filter(|player| !player.is_built_in()).count() == 1
    }

    /// Whether this deal is over and its match is not.
    pub fn match_goes_on(&self) -> bool {
        let won = self.result.as_ref().is_some_and(|result| !result.winners.is_empty());
        won && self.score.as_ref().is_some_and(|score| score.winners.is_empty())
    }

    /// Where the match goes on. The `next` of any other table is a rematch.
    pub fn next_deal(&self) -> Option<Code> {
        self.next.filter(|_| self.match_goes_on())
    }

    /// Whether `other` is a rematch of this finished game, or a later deal of its match.
    pub fn leads_to(&self, other: &State) -> bool {
        // The first release names no origin and makes no other offers. A new table's state may come before the old
        // one names it.
        let seems_next =
            other.rated.is_none() && other.season.is_none() && self.next.is_none_or(|it| it == other.table);
        self.status == Status::Over && other.origin.map_or(seems_next, |origin| origin == self.series())
    }

    /// The first of the tables that follow each other by rematches and deals, and share a chat.
    pub fn series(&self) -> Code {
        self.origin.unwrap_or(self.table)
    }
}

impl Chat {
    /// As [`State::series`].
    pub fn series(&self) -> Code {
        self.origin.unwrap_or(self.table)
    }
}

impl From<&Chat> for ChatLine {
    fn from(chat: &Chat) -> ChatLine {
        ChatLine { id: chat.id, from: chat.from.clone(), text: chat.text.clone() }
    }
}
