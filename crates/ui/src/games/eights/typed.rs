//! The many ways in which people type a card.

use games::cards::{Card, Rank, Suit};
use games::eights::Move;

/// What may follow a card, to call the last one.
const CALLS: [&str; 5] = ["last card", "last", "call", "mau", "!"];
/// What may follow a card, to go on with another of its rank.
const MORE: [&str; 2] = ["more", "+"];

#[derive(Debug, PartialEq)]
pub enum TypedMove {
    Whole(Move),
    /// A card with the call, and no suit named. Whether it needs one depends on the table.
    Call(Card),
    KeepDrawing,
}

/// Reads `qc`, `cq`, `♣Q`, `th`, `queen of clubs`, `8c h`, `8C:H`, `8c hearts`, `qc last`, `qc+`, `d` and their like.
pub fn read_move(typed: &str) -> Option<TypedMove> {
    let typed = typed.trim().to_lowercase();
    let before = |endings: &[&str]| endings.iter().find_map(|ending| typed.strip_suffix(ending)).and_then(read_play);
    Some(match (typed.as_str(), before(&CALLS), before(&MORE)) {
        ("dd" | "draw all", ..) => TypedMove::KeepDrawing,
        ("d" | "draw", ..) => TypedMove::Whole(Move::Draw),
        ("p" | "pass", ..) => TypedMove::Whole(Move::Pass),
        (_, Some((card, None)), _) => TypedMove::Call(card),
        (_, Some((card, Some(suit))), _) => TypedMove::Whole(Move::PlayAndCall(card, suit)),
        (_, _, Some((card, None))) => TypedMove::Whole(Move::PlayAndContinue(card)),
        _ => read_play(&typed).map(|(card, named)| TypedMove::Whole(Move::Play(card, named)))?,
    })
}

/// A card, and the suit that is named with it.
fn read_play(typed: &str) -> Option<(Card, Option<Suit>)> {
    let (rank, suit, rest) = match take_rank(typed) {
        Some((rank, rest)) => take_suit(rest).map(|(suit, rest)| (rank, suit, rest))?,
        None => take_suit(typed).and_then(|(suit, rest)| take_rank(rest).map(|(rank, rest)| (rank, suit, rest)))?,
    };
    let named = if skip_filler(rest).is_empty() { None } else { Some(read_suit(rest)?) };
    Some((Card::new(rank, suit), named))
}

/// Reads `h`, `♥`, `heart` or `Hearts`.
pub fn read_suit(typed: &str) -> Option<Suit> {
    take_suit(&typed.to_lowercase()).filter(|(_, rest)| skip_filler(rest).is_empty()).map(|(suit, _)| suit)
}

/// Phones send a variation selector after a suit's symbol, to make it an emoji.
fn skip_filler(text: &str) -> &str {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || ":,-/\u{fe0e}\u{fe0f}".contains(c));
    text.strip_prefix("of ").map_or(text, str::trim_start)
}

fn take_rank(text: &str) -> Option<(Rank, &str)> {
    const SHORT: [&str; 13] = ["a", "2", "3", "4", "5", "6", "7", "8", "9", "10", "j", "q", "k"];
    let spellings = Rank::ALL.map(Rank::word).into_iter().zip(Rank::ALL).chain(SHORT.into_iter().zip(Rank::ALL));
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
            ("JS:call:H", &["js h last", "js hearts, mau", "jsh!"]),
            ("5H:more:H", &["5h+", "5h more"]),
            ("draw", &["draw", "d", "D"]),
            ("pass", &["pass", "p"]),
        ] {
            for typed in spellings {
                assert_eq!(read_move(typed), name.parse().ok().map(TypedMove::Whole), "{typed}");
            }
        }
    }

    #[test]
    fn other_words_are_no_moves() {
        for typed in ["", "q", "11h", "1h", "8c wild", "say", "start", "tables", "chat", "help", "hand", "ask", "é"] {
            assert_eq!(read_move(typed), None, "{typed}");
        }
    }
}
