//! What a cell says of who won.

use super::cell::in_list;
use crate::Side;

const CODES: [(&str, Claim); 5] = [
    ("h hw 1 home", Claim::Winner(Some(Side::Home))),
    ("a aw 2 away", Claim::Winner(Some(Side::Away))),
    ("d draw drawn drew t tie tied x", Claim::Winner(None)),
    ("w win won", Claim::Won),
    ("l loss lost lose", Claim::Lost),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Claim {
    /// `None` for a draw.
    Winner(Option<Side>),
    /// These two do not say whose result they are. Only their whole column can.
    Won,
    Lost,
}

impl Claim {
    /// From a code in lower case.
    pub fn of_code(code: &str) -> Option<Self> {
        CODES.iter().find(|(list, _)| in_list(list, code)).map(|&(_, claim)| claim)
    }

    /// Who won, if this is said of `subject`.
    pub fn winner(self, subject: Side) -> Option<Side> {
        match self {
            Self::Winner(winner) => winner,
            Self::Won => Some(subject),
            Self::Lost => Some(subject.other()),
        }
    }
}
