//! The main line of a game, as its record gives it.

use super::Color;

/// A column and a row, from 0 at the top left.
pub(crate) type Coordinates = [u8; 2];

/// As SGF writes them.
pub(crate) fn letters(point: Coordinates) -> String {
    point.iter().map(|&at| char::from(if at < 26 { b'a' + at } else { b'A' + at - 26 })).collect()
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Move(Color, Coordinates),
    Pass(Color),
    /// Overwrites a rectangle, corners included.
    Setup(Option<Color>, Coordinates, Coordinates),
    /// `PL`: names the side to move.
    Turn(Color),
}

impl Step {
    /// The side that this step shows to be on the move.
    pub fn mover(self) -> Option<Color> {
        match self {
            Step::Move(color, _) | Step::Pass(color) | Step::Turn(color) => Some(color),
            Step::Setup(..) => None,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Line {
    /// All on the board.
    pub steps: Box<[Step]>,
    /// Whether the rules that the record names count area, if it names any.
    pub counts_area: Option<bool>,
}
