//! Where and when a pattern was found.

use crate::board::Color;
use crate::record::Coordinates;

/// A placement. Where several fit one position, the least counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fit {
    /// The place of its variant in the search.
    pub variant: u8,
    pub top: u8,
    pub left: u8,
}

impl Fit {
    pub(super) fn new(variant: usize, [left, top]: [usize; 2]) -> Fit {
        Fit { variant: variant as u8, top: top as u8, left: left as u8 }
    }

    pub(super) fn place(self) -> [usize; 2] {
        [self.left.into(), self.top.into()]
    }
}

/// The first position of a game that matches, or a board that does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Hit {
    /// The moves played before the position.
    pub played: u64,
    pub fit: Fit,
    pub continuation: Option<Continuation>,
}

/// The next move inside the diagram, as it was played in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Continuation {
    /// Its number, from 1.
    pub number: u64,
    pub color: Color,
    pub point: Coordinates,
}
