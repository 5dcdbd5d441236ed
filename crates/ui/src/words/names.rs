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
        SeatNames { you, ..SeatNames::numbered(players.into_iter().map(|name| (name, true))) }
    }

    /// From each seat's name, and whether it may be a bot's. A player who is older than a bot of that name keeps it.
    fn numbered<'a>(players: impl Iterator<Item = (&'a str, bool)>) -> SeatNames {
        let (given, is_bot): (Vec<_>, Vec<_>) = players.unzip();
        // Counting starts at a player whose name is unique, so that a bot keeps its number when the seats rotate.
        let is_unique = |&seat: &usize| given.iter().filter(|name| **name == given[seat]).count() == 1;
        let first = (0..given.len()).filter(is_unique).min_by_key(|&seat| given[seat]).unwrap_or(0);
        let mut order: Vec<_> = (first..given.len()).chain(0..first).collect();
        order.sort_by_key(|&seat| is_bot[seat]);
        let name = |seat: usize| {
            let earlier = order.iter().take_while(|&&other| other != seat);
            let namesakes = earlier.filter(|&&other| given[other] == given[seat]).count();
            let numbered = (2..).map(|number| format!("{}-{number}", given[seat]));
            let mut free = numbered.filter(|name| !given.contains(&name.as_str()));
            safe(namesakes.checked_sub(1).and_then(|skip| free.nth(skip)).as_deref().unwrap_or(given[seat]))
                .into_owned()
        };
        SeatNames { names: (0..given.len()).map(name).collect(), you: None }
    }

    pub fn of(state: &State) -> SeatNames {
        SeatNames { you: state.you, ..SeatNames::of_players(&state.players) }
    }

    /// As an outsider calls them.
    pub fn of_players(players: &[Player]) -> SeatNames {
        SeatNames::numbered(players.iter().map(|player| (player.name.as_str(), player.is_built_in())))
    }

    /// `greedy, greedy-2 and bob`, for names that have no table.
    pub fn listed(names: &[SmolStr]) -> String {
        list(SeatNames::new(names.iter().map(SmolStr::as_str), None).names, "and")
    }

    pub fn of_record(record: &Record) -> SeatNames {
        let is_bot = record.bots.iter().copied().chain(std::iter::repeat(false));
        SeatNames::numbered(record.players.iter().map(SmolStr::as_str).zip(is_bot))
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
