//! Stone counts of one board and of many.

use std::cmp::Ordering;

use crate::error::Error;

/// The stones on one board.
///
/// For data of [`Sides::Movers`], `black` holds the mover's stones and `white` the opponent's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Counts {
    /// Black's stones.
    pub black: u16,
    /// White's stones.
    pub white: u16,
}

impl Counts {
    /// The side with more stones.
    pub fn leader(self) -> Leader {
        match self.black.cmp(&self.white) {
            Ordering::Greater => Leader::Black,
            Ordering::Less => Leader::White,
            Ordering::Equal => Leader::Equal,
        }
    }

    /// Black's stones minus White's.
    pub fn lead(self) -> i32 {
        i32::from(self.black) - i32::from(self.white)
    }

    /// The stones of both sides.
    #[inline]
    pub fn stones(self) -> u32 {
        u32::from(self.black) + u32::from(self.white)
    }

    /// An index into [`Sides::leaders`], computed without a branch.
    pub(crate) fn leader_index(self) -> usize {
        usize::from(self.black > self.white) + 2 * usize::from(self.black < self.white)
    }
}

/// The side with more stones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Leader {
    /// Black has more.
    Black,
    /// White has more.
    White,
    /// Both have as many.
    Equal,
}

/// What the two planes of a board stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sides {
    /// Black and White.
    #[default]
    Colors,
    /// The player to move and the opponent; their colours are not known.
    Movers,
}

impl Sides {
    /// The names of the two planes, as columns and fields use them.
    pub(crate) fn names(self) -> [&'static str; 2] {
        match self {
            Sides::Colors => ["black", "white"],
            Sides::Movers => ["mover", "opponent"],
        }
    }

    /// Returns the error for boards of these sides that follow boards of the other kind.
    pub(crate) fn refuse_after(self, earlier: Sides) -> Error {
        let [found, earlier] = [self, earlier].map(|sides| sides.names().join(" and "));
        Error::usage(format!(
            "holds {found} stones, but the boards before it hold {earlier} stones; the two kinds do not mix, so read them in separate runs"
        ))
    }

    /// The words for a tie, a lead of the first plane and a lead of the second.
    pub(crate) fn leaders(self) -> [&'static str; 3] {
        match self {
            Sides::Colors => ["Equal", "Black", "White"],
            Sides::Movers => ["Equal", "Mover", "Opponent"],
        }
    }
}

/// Sums over any number of boards. Merging is associative and commutative.
///
/// ```
/// use stonecount::{Counts, Totals};
///
/// let mut totals: Totals = [Counts { black: 3, white: 1 }].into_iter().collect();
/// totals.merge(&[Counts { black: 2, white: 2 }].into_iter().collect());
/// assert_eq!((totals.boards, totals.black_leads, totals.black_stones), (2, 1, 5));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// All boards.
    pub boards: u64,
    /// Boards on which Black has more stones.
    pub black_leads: u64,
    /// Boards on which White has more stones.
    pub white_leads: u64,
    /// Boards on which both have as many.
    pub equal: u64,
    /// Black stones on all boards.
    pub black_stones: u64,
    /// White stones on all boards.
    pub white_stones: u64,
}

impl Totals {
    /// Adds one board.
    pub fn add(&mut self, counts: Counts) {
        self.boards += 1;
        self.black_leads += u64::from(counts.black > counts.white);
        self.white_leads += u64::from(counts.black < counts.white);
        self.equal += u64::from(counts.black == counts.white);
        self.black_stones += u64::from(counts.black);
        self.white_stones += u64::from(counts.white);
    }

    /// Adds the boards of `other`.
    pub fn merge(&mut self, other: &Totals) {
        self.boards += other.boards;
        self.black_leads += other.black_leads;
        self.white_leads += other.white_leads;
        self.equal += other.equal;
        self.black_stones += other.black_stones;
        self.white_stones += other.white_stones;
    }
}

impl FromIterator<Counts> for Totals {
    fn from_iter<I: IntoIterator<Item = Counts>>(boards: I) -> Totals {
        let mut totals = Totals::default();
        boards.into_iter().for_each(|counts| totals.add(counts));
        totals
    }
}
