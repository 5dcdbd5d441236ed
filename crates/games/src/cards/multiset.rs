//! Cards from one pack or two.

use std::fmt;
use std::ops::{Add, AddAssign, BitAnd, Sub, SubAssign};

use serde::{Deserialize, Serialize, Serializer};

use super::{Card, CardSet};

/// A hand or a pile, in which a card may be twice. Nothing tells twins apart.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "Vec<Card>")]
pub struct Cards {
    distinct: CardSet,
    /// Those of `distinct` that are there twice.
    twins: CardSet,
}

impl Cards {
    pub const NONE: Cards = Cards { distinct: CardSet::NONE, twins: CardSet::NONE };

    #[inline]
    pub fn distinct(self) -> CardSet {
        self.distinct
    }

    #[inline]
    pub(crate) fn twins(self) -> CardSet {
        self.twins
    }

    #[inline]
    pub fn len(self) -> usize {
        self.distinct.len() + self.twins.len()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.distinct.is_empty()
    }

    /// In the order of a [`CardSet`], with twins side by side.
    pub fn iter(self) -> impl Iterator<Item = Card> + Clone {
        let mut rest = self;
        std::iter::from_fn(move || rest.distinct.iter().next().inspect(|&lowest| rest -= lowest))
    }
}

impl From<CardSet> for Cards {
    #[inline]
    fn from(distinct: CardSet) -> Cards {
        Cards { distinct, twins: CardSet::NONE }
    }
}

impl From<Card> for Cards {
    #[inline]
    fn from(card: Card) -> Cards {
        CardSet::from(card).into()
    }
}

impl From<Vec<Card>> for Cards {
    fn from(cards: Vec<Card>) -> Cards {
        cards.into_iter().collect()
    }
}

impl FromIterator<Card> for Cards {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Cards {
        cards.into_iter().fold(Cards::NONE, Cards::add)
    }
}

/// A third copy of a card is dropped.
impl<T: Into<Cards>> Add<T> for Cards {
    type Output = Cards;

    #[inline]
    fn add(self, other: T) -> Cards {
        let other = other.into();
        let twins = self.twins | other.twins | (self.distinct & other.distinct);
        Cards { distinct: self.distinct | other.distinct, twins }
    }
}

/// Takes away as many of each card as `other` has.
impl<T: Into<Cards>> Sub<T> for Cards {
    type Output = Cards;

    #[inline]
    fn sub(self, other: T) -> Cards {
        let other = other.into();
        let distinct = (self.distinct - other.distinct) | (self.twins - other.twins);
        Cards { distinct, twins: self.twins - other.distinct }
    }
}

impl AddAssign<Card> for Cards {
    #[inline]
    fn add_assign(&mut self, card: Card) {
        *self = *self + card;
    }
}

impl SubAssign<Card> for Cards {
    #[inline]
    fn sub_assign(&mut self, card: Card) {
        *self = *self - card;
    }
}

/// Keeps the cards that are in the set, twins included.
impl BitAnd<CardSet> for Cards {
    type Output = Cards;

    #[inline]
    fn bitand(self, kept: CardSet) -> Cards {
        Cards { distinct: self.distinct & kept, twins: self.twins & kept }
    }
}

impl fmt::Debug for Cards {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Serialize for Cards {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_and_differences_count_up_to_two_of_a_card() {
        let times = |count: usize| std::iter::repeat_n("QC".parse::<Card>().unwrap(), count).collect::<Cards>();
        for (a, b) in (0..3).flat_map(|a| (0..3).map(move |b| (a, b))) {
            assert_eq!((times(a) + times(b)).iter().count(), (a + b).min(2));
            assert_eq!(times(a) - times(b), times(a.saturating_sub(b)));
        }
    }
}
