//! Sides, squares, rolls and moves, with their notation.

use std::fmt;
use std::str::FromStr;

use super::army::{opposite, steps_left};
use crate::error::{Error, Result, excerpt};

/// A player. It is read from `R`, `B`, `red` or `blue`, in either case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Starts at a5 and heads for e1.
    Red,
    /// Starts at e1 and heads for a5.
    Blue,
}

impl Side {
    pub(crate) const BOTH: [Side; 2] = [Side::Red, Side::Blue];

    /// The other side.
    pub fn opponent(self) -> Side {
        Side::BOTH[1 - self as usize]
    }

    pub(crate) fn letter(self) -> &'static str {
        ["R", "B"][self as usize]
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["Red", "Blue"][*self as usize])
    }
}

impl FromStr for Side {
    type Err = Error;

    fn from_str(text: &str) -> Result<Side> {
        match &*text.to_ascii_lowercase() {
            "r" | "red" => Ok(Side::Red),
            "b" | "blue" => Ok(Side::Blue),
            _ => Err(unexpected("a colour, R or B", text)),
        }
    }
}

/// A square, from `a1` at the bottom left to `e5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Square {
    /// The square's spot from Red's point of view.
    spot: u8,
}

impl Square {
    /// The square on a file and a rank, each from 0 to 4.
    pub fn new(file: u8, rank: u8) -> Option<Square> {
        (file < 5 && rank < 5).then(|| Square { spot: 1 + (4 - file) + 5 * rank })
    }

    /// The file, from 0 for a to 4 for e.
    pub fn file(self) -> u8 {
        4 - steps_left(self.spot)[0]
    }

    /// The rank, from 0 for the bottom to 4 for the top.
    pub fn rank(self) -> u8 {
        steps_left(self.spot)[1]
    }

    pub(crate) fn at(side: Side, spot: u8) -> Square {
        Square { spot: Square { spot }.spot(side) }
    }

    pub(crate) fn spot(self, side: Side) -> u8 {
        if side == Side::Red { self.spot } else { opposite(self.spot) }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.file()), self.rank() + 1)
    }
}

impl FromStr for Square {
    type Err = Error;

    fn from_str(text: &str) -> Result<Square> {
        let square = match *text.as_bytes() {
            [file, rank] => Square::new(file.to_ascii_lowercase().wrapping_sub(b'a'), rank.wrapping_sub(b'1')),
            _ => None,
        };
        square.ok_or_else(|| unexpected("a square from a1 to e5", text))
    }
}

/// A roll of the die.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Die(u8);

impl Die {
    /// The six rolls, in order.
    pub const ALL: [Die; 6] = [Die(1), Die(2), Die(3), Die(4), Die(5), Die(6)];

    /// The roll of a number from 1 to 6.
    pub fn new(number: u8) -> Option<Die> {
        (1..=6).contains(&number).then_some(Die(number))
    }

    /// The number rolled, from 1 to 6.
    pub fn number(self) -> u8 {
        self.0
    }

    /// The number rolled less one, as the searches count faces.
    pub(crate) fn face(self) -> usize {
        usize::from(self.0 - 1)
    }
}

impl fmt::Display for Die {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Die {
    type Err = Error;

    fn from_str(text: &str) -> Result<Die> {
        text.parse().ok().and_then(Die::new).ok_or_else(|| unexpected("a die from 1 to 6", text))
    }
}

/// A move, written as `e2 d2`. It is also read from `e2d2` and `e2-d2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// Where the piece stands.
    pub from: Square,
    /// Where it lands.
    pub to: Square,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.from, self.to)
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Move> {
        let squares = text.trim().split_at_checked(2).and_then(|(from, to)| {
            let to = to.trim_start();
            Some(Move { from: from.parse().ok()?, to: to.strip_prefix('-').unwrap_or(to).trim_start().parse().ok()? })
        });
        squares.ok_or_else(|| unexpected("two squares, such as e2 d2", text))
    }
}

pub(crate) fn unexpected(expected: &str, found: &str) -> Error {
    Error::data(format!("expected {expected}, found {}", excerpt(found.as_bytes())))
}
