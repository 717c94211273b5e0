//! The moves and setup properties that make up a main line.

use crate::board::Color;

/// A column and a row, from 0 at the top left.
pub(crate) type Coordinates = [u8; 2];

/// Returns the two letters with which SGF writes a point.
pub(crate) fn letters(point: Coordinates) -> String {
    point.iter().map(|&at| char::from(if at < 26 { b'a' + at } else { b'A' + at - 26 })).collect()
}

/// Returns the column or row that one of those letters stands for.
pub(crate) fn coordinate(letter: u8) -> Option<u8> {
    match letter {
        b'a'..=b'z' => Some(letter - b'a'),
        b'A'..=b'Z' => Some(letter - b'A' + 26),
        _ => None,
    }
}

/// One step of a game. A point is a column and a row, from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// A stone is played.
    Move(Color, Coordinates),
    /// A side passes.
    Pass(Color),
    /// Overwrites a rectangle, corners included.
    Setup(Option<Color>, Coordinates, Coordinates),
    /// Names the side to move, as SGF's `PL` does.
    Turn(Color),
}

impl Step {
    /// Whether this is a stone played or a pass.
    pub fn is_move(self) -> bool {
        matches!(self, Step::Move(..) | Step::Pass(_))
    }

    /// The side that this step shows to be on the move.
    pub fn mover(self) -> Option<Color> {
        match self {
            Step::Move(color, _) | Step::Pass(color) | Step::Turn(color) => Some(color),
            Step::Setup(..) => None,
        }
    }
}
