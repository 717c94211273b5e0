//! Which positions a table holds, and how large that makes it.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::ewn::file_header::HEADER_BYTES;
use crate::ewn::rules::{Pieces, State};

/// The most memory that building a table may take.
const MAX_BYTES: u64 = 8 << 30;

/// Up to `more` pieces on either side against up to `fewer` on the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub more: usize,
    pub fewer: usize,
}

impl Extent {
    pub const TWO_A_SIDE: Extent = Extent { more: 2, fewer: 2 };

    pub fn all() -> impl Iterator<Item = Extent> {
        (1..=6).flat_map(|fewer| (fewer..=6).map(move |more| Extent { more, fewer }))
    }

    pub fn includes(self, one: usize, other: usize) -> bool {
        one.max(other) <= self.more && one.min(other) <= self.fewer
    }

    #[inline]
    pub fn covers(self, state: State) -> bool {
        self.includes(state.own.alive().count(), state.other.alive().count())
    }

    /// The numbers of pieces that the mover and its opponent may have.
    pub fn counts(self) -> Vec<[usize; 2]> {
        let all = (1..=6).flat_map(|own| (1..=6).map(move |other| [own, other]));
        all.filter(|&[own, other]| self.includes(own, other)).collect()
    }

    pub fn entries(self) -> u64 {
        let rows = |count| (armies(count) + symmetric_armies(count)) / 2;
        self.counts().iter().map(|&[own, other]| armies(own) * rows(other)).sum()
    }

    pub fn file_bytes(self) -> u64 {
        HEADER_BYTES as u64 + 4 * self.entries()
    }

    /// The bytes that building takes: the table, its index and the list of armies.
    pub fn memory(self) -> u64 {
        let index = |count| 4 * numberings(count).count() as u64 * 24u64.pow(count as u32) + 8 * armies(count);
        4 * self.entries() + (1..=self.more).map(index).sum::<u64>()
    }

    pub fn check_fits(self) -> Result<()> {
        if self.memory() <= MAX_BYTES {
            return Ok(());
        }
        let gibibytes = self.memory() >> 30;
        Err(Error::usage(format!(
            "a {self} table needs {gibibytes} GiB, and the limit is 8; 3v2 and 6v1 are the largest"
        )))
    }
}

/// The sets of `count` piece numbers that are canonical; see `Army::renumbered`.
pub(super) fn numberings(count: usize) -> impl Iterator<Item = Pieces> {
    let distinct = |set: &Pieces| if set.is_lone() { set.index() == 1 } else { *set <= set.reversed() };
    Pieces::all().filter(move |set| set.count() == count).filter(distinct)
}

/// The ways to put `count` pieces in order on `squares` squares.
fn arrangements(squares: u64, count: usize) -> u64 {
    (0..count as u64).map(|taken| squares.saturating_sub(taken)).product()
}

fn armies(count: usize) -> u64 {
    numberings(count).map(|set| arrangements(24, count) / if set == set.reversed() { 2 } else { 1 }).sum()
}

/// Counts the armies that equal their own mirror image. Either all pieces are on the four free squares of the diagonal,
/// or the image is the army's reversal, with each pair of pieces on one of the ten mirrored pairs of squares.
fn symmetric_armies(count: usize) -> u64 {
    let (on_diagonal, paired) = (arrangements(4, count), arrangements(10, count / 2) << (count / 2));
    numberings(count).map(|set| if set == set.reversed() { (on_diagonal + paired) / 2 } else { on_diagonal }).sum()
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}v{}", self.more, self.fewer))
    }
}

impl FromStr for Extent {
    type Err = Error;

    fn from_str(text: &str) -> Result<Extent> {
        let (one, other) = text.split_once(['v', 'V', 'x']).unwrap_or((text, text));
        match [one, other].map(|count| count.parse::<usize>().ok().filter(|count| (1..=6).contains(count))) {
            [Some(one), Some(other)] => Ok(Extent { more: one.max(other), fewer: one.min(other) }),
            _ => Err(Error::usage("expected the pieces of a side, from 1 to 6, or of each side, such as 3v2")),
        }
    }
}
