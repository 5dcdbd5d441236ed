//! Moves: their names on the wire, and the many ways in which people type them.

use std::fmt;
use std::str::FromStr;

use super::{Card, Rank, Suit};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// A card, with the suit that is named if it is an eight.
    Play(Card, Option<Suit>),
    Draw,
    Pass,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Move::Play(card, None) => f.write_str(card.name()),
            Move::Play(card, Some(suit)) => write!(f, "{}:{}", card.name(), suit.letter()),
            Move::Draw => f.write_str("draw"),
            Move::Pass => f.write_str("pass"),
        }
    }
}

impl FromStr for Move {
    type Err = ();

    fn from_str(name: &str) -> Result<Move, ()> {
        match (name, name.split_once(':')) {
            ("draw", _) => Ok(Move::Draw),
            ("pass", _) => Ok(Move::Pass),
            (_, None) => Ok(Move::Play(name.parse()?, None)),
            (_, Some((card, suit))) => Ok(Move::Play(card.parse()?, Some(suit.parse()?))),
        }
    }
}

impl Move {
    /// Reads `qc`, `cq`, `♣Q`, `th`, `queen of clubs`, `8c h`, `8C:H`, `8c hearts`, `d` and their like.
    pub fn read_typed(typed: &str) -> Option<Move> {
        let typed = typed.trim().to_lowercase();
        match typed.as_str() {
            "d" | "draw" => return Some(Move::Draw),
            "p" | "pass" => return Some(Move::Pass),
            _ => {}
        }
        let (rank, suit, rest) = match take_rank(&typed) {
            Some((rank, rest)) => take_suit(rest).map(|(suit, rest)| (rank, suit, rest))?,
            None => {
                take_suit(&typed).and_then(|(suit, rest)| take_rank(rest).map(|(rank, rest)| (rank, suit, rest)))?
            }
        };
        let named = if skip_filler(rest).is_empty() { None } else { Some(Suit::read_typed(rest)?) };
        Some(Move::Play(Card::new(rank, suit), named))
    }
}

impl Suit {
    /// Reads `h`, `♥`, `heart` or `Hearts`.
    pub fn read_typed(typed: &str) -> Option<Suit> {
        take_suit(&typed.to_lowercase()).filter(|(_, rest)| skip_filler(rest).is_empty()).map(|(suit, _)| suit)
    }
}

/// Phones send a variation selector after a suit's symbol, to make it an emoji.
fn skip_filler(text: &str) -> &str {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || ":,-/\u{fe0e}\u{fe0f}".contains(c));
    text.strip_prefix("of ").map_or(text, str::trim_start)
}

fn take_rank(text: &str) -> Option<(Rank, &str)> {
    const WORDS: [&str; 13] =
        ["ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king"];
    const SHORT: [&str; 13] = ["a", "2", "3", "4", "5", "6", "7", "8", "9", "10", "j", "q", "k"];
    let spellings = WORDS.into_iter().zip(Rank::ALL).chain(SHORT.into_iter().zip(Rank::ALL));
    take(text, spellings.chain([("t", Rank::Ten)]))
}

fn take_suit(text: &str) -> Option<(Suit, &str)> {
    const SPELLINGS: [[&str; 4]; 5] = [
        ["spades", "hearts", "diamonds", "clubs"],
        ["spade", "heart", "diamond", "club"],
        ["s", "h", "d", "c"],
        ["♠", "♥", "♦", "♣"],
        ["♤", "♡", "♢", "♧"],
    ];
    take(text, SPELLINGS.into_iter().flat_map(|row| row.into_iter().zip(Suit::ALL)))
}

/// The first spelling that `text` starts with, and what follows it.
fn take<T>(text: &str, mut spellings: impl Iterator<Item = (&'static str, T)>) -> Option<(T, &str)> {
    let text = skip_filler(text);
    spellings.find_map(|(spelling, meaning)| Some((meaning, text.strip_prefix(spelling)?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_are_read_as_people_type_them() {
        for (name, spellings) in [
            ("QC", &["QC", "qc", "cq", "♣Q", "Q♣", "q c", " queen of clubs ", "Q♣\u{fe0f}"][..]),
            ("10H", &["th", "10h", "h10", "ten of hearts", "♡10"]),
            ("8C:H", &["8c h", "8C:H", "8c hearts", "8ch", "♣8 ♥", "eight of clubs, hearts"]),
            ("8D", &["8d", "d8"]),
            ("draw", &["draw", "d", "D"]),
            ("pass", &["pass", "p"]),
        ] {
            for typed in spellings {
                assert_eq!(Move::read_typed(typed).map(|read| read.to_string()).as_deref(), Some(name), "{typed}");
            }
        }
    }

    #[test]
    fn other_words_are_no_moves() {
        for typed in ["", "q", "11h", "1h", "8c wild", "say", "start", "tables", "chat", "help", "hand", "ask", "é"] {
            assert_eq!(Move::read_typed(typed), None, "{typed}");
        }
    }

    #[test]
    fn the_wire_has_one_spelling() {
        for name in ["qc", "Q♣", "TH", "QC ", "8C:", "8C:h", "8C:H:S", "", "♣", "Draw"] {
            assert_eq!(name.parse::<Move>(), Err(()), "{name}");
        }
    }
}
