//! What the seats of one table are called.

use protocol::{Player, Record, Seat, SmolStr, State};

use super::phrases::list;
use super::safe::safe;

/// Safe for a terminal and all different: the second `greedy` is `greedy-2`.
#[derive(Clone, Debug)]
pub struct SeatNames {
    names: Vec<String>,
    you: Option<Seat>,
}

impl SeatNames {
    pub fn new<'a>(players: impl IntoIterator<Item = &'a str>, you: Option<Seat>) -> SeatNames {
        let given: Vec<_> = players.into_iter().collect();
        // Counting starts at a player whose name is unique, so that a bot keeps its number when the seats rotate.
        let is_unique = |&seat: &usize| given.iter().filter(|name| **name == given[seat]).count() == 1;
        let first = (0..given.len()).filter(is_unique).min_by_key(|&seat| given[seat]).unwrap_or(0);
        let name = |seat: usize| {
            let earlier = (first..given.len()).chain(0..first).take_while(|&other| other != seat);
            match earlier.filter(|&other| given[other] == given[seat]).count() {
                0 => safe(given[seat]).into_owned(),
                namesakes => format!("{}-{}", safe(given[seat]), namesakes + 1),
            }
        };
        SeatNames { names: (0..given.len()).map(name).collect(), you }
    }

    pub fn of(state: &State) -> SeatNames {
        SeatNames { you: state.you, ..SeatNames::of_players(&state.players) }
    }

    /// As an outsider calls them.
    pub fn of_players(players: &[Player]) -> SeatNames {
        SeatNames::new(players.iter().map(|player| player.name.as_str()), None)
    }

    /// `greedy, greedy-2 and bob`, for names that have no table.
    pub fn listed(names: &[SmolStr]) -> String {
        list(SeatNames::new(names.iter().map(SmolStr::as_str), None).names, "and")
    }

    pub fn of_record(record: &Record) -> SeatNames {
        SeatNames::new(record.players.iter().map(|name| name.as_str()), None)
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<> {
        Seat::all(self.names.len())
    }

    /// In the order of the seats.
    pub fn all(&self) -> &[String] {
        &self.names
    }

    /// The seat whose name was typed, in any letter case.
    pub fn find(&self, typed: &str) -> Option<Seat> {
        self.seats().find(|&seat| self.name(seat).to_lowercase() == typed.to_lowercase())
    }

    pub fn is_you(&self, seat: Seat) -> bool {
        self.you == Some(seat)
    }

    /// The player's name, also for one's own seat.
    pub fn name(&self, seat: Seat) -> &str {
        self.names.get(seat.index()).map_or("somebody", String::as_str)
    }

    /// The name, or `you`.
    pub fn who(&self, seat: Seat) -> &str {
        if self.is_you(seat) { "you" } else { self.name(seat) }
    }

    /// `you and bob`.
    pub fn list(&self, seats: &[Seat]) -> String {
        list(seats.iter().map(|&seat| self.who(seat)), "and")
    }

    /// The start of a sentence: `You draw` or `bob draws`.
    pub fn does(&self, seat: Seat, you: &str, other: &str) -> String {
        if self.is_you(seat) { format!("You {you}") } else { format!("{} {other}", self.name(seat)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bot_keeps_its_number_when_the_seats_rotate() {
        assert_eq!(SeatNames::new(["ann", "greedy", "greedy"], None).names, ["ann", "greedy", "greedy-2"]);
        assert_eq!(SeatNames::new(["greedy", "ann", "greedy"], None).names, ["greedy-2", "ann", "greedy"]);
        assert_eq!(SeatNames::new(["greedy", "greedy"], None).names, ["greedy", "greedy-2"]);
    }
}
