//! Which positions of a game are read.

use std::ops::Range;
use std::str::FromStr;

use crate::error::{Error, Result};

/// Which positions of a game become boards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Positions {
    /// The one at the end of the main line.
    #[default]
    Final,
    /// The one after each move, passes too.
    All,
    /// The one after this move. A shorter game gives none, and 0 is the position before the first move.
    After(u64),
    /// Those after the first of these moves, the last, and each between, as far as the game goes.
    Between(u64, u64),
}

impl Positions {
    /// The moves played before each position that is taken from a game of so many moves.
    pub(crate) fn of_game(self, moves: u64) -> Range<u64> {
        let (first, last) = match self {
            Positions::Final => (moves, moves),
            Positions::All => (1, moves),
            Positions::After(played) => (played, played),
            Positions::Between(first, last) => (first, last),
        };
        let end = last.min(moves) + 1;
        first.min(end)..end
    }

    /// Whether a game can give several boards.
    pub(crate) fn are_many(self) -> bool {
        matches!(self, Positions::All | Positions::Between(..))
    }
}

impl FromStr for Positions {
    type Err = Error;

    fn from_str(text: &str) -> Result<Positions> {
        let end = |digits: &str, open: u64| if digits.is_empty() { Some(open) } else { digits.parse().ok() };
        let parsed = match (text, text.split_once("..")) {
            ("final", _) => Some(Positions::Final),
            ("all", _) => Some(Positions::All),
            (_, None) => text.parse().ok().map(Positions::After),
            (_, Some((first, last))) => {
                let ends = end(first.trim(), 1).zip(end(last.trim_start_matches('=').trim(), u32::MAX.into()));
                ends.filter(|(first, last)| first <= last).map(|(first, last)| Positions::Between(first, last))
            }
        };
        parsed.ok_or_else(|| {
            Error::usage("positions are final, all, the number of a move, or a rising range such as 30..150")
        })
    }
}
