//! The width and height of a board.

use std::fmt;
use std::ops::RangeInclusive;

use crate::error::{Error, Result};

/// The width and height of a board, each from 1 to [`Size::MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    /// The longest side, as in SGF.
    pub const MAX_SIDE: usize = 52;
    /// The usual 19x19 board.
    pub const STANDARD: Size = Size { width: 19, height: 19 };
    const TEXT_SIDES: RangeInclusive<usize> = 5..=25;
    pub(crate) const MAX_POINTS: usize = Self::MAX_SIDE * Self::MAX_SIDE;

    /// A size of `width` columns and `height` rows, or `None` if a side is out of range.
    #[inline]
    pub fn new(width: usize, height: usize) -> Option<Size> {
        let sides = 1..=Self::MAX_SIDE;
        (sides.contains(&width) && sides.contains(&height)).then_some(Size { width: width as u8, height: height as u8 })
    }

    /// A square size, or `None` if the side is out of range.
    #[inline]
    pub fn square(side: usize) -> Option<Size> {
        Size::new(side, side)
    }

    /// The square of this side, if judge text can hold it.
    pub(crate) fn for_text(side: usize) -> Result<Size> {
        let size = Size::square(side).filter(|_| Self::TEXT_SIDES.contains(&side));
        size.ok_or_else(|| Error::usage(format!("judge text has boards of 5 to 25 a side, not {side}")))
    }

    /// The number of columns.
    #[inline]
    pub const fn width(self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    #[inline]
    pub const fn height(self) -> usize {
        self.height as usize
    }

    /// The number of points.
    #[inline]
    pub const fn points(self) -> usize {
        self.width() * self.height()
    }

    /// The bytes of one bit plane.
    #[inline]
    pub(crate) const fn plane_bytes(self) -> usize {
        self.points().div_ceil(8)
    }

    /// The bytes of a board's two planes.
    #[inline]
    pub(crate) const fn board_bytes(self) -> usize {
        2 * self.plane_bytes()
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Letters without I, as in GTP; past Z they go on in lower case.
pub(crate) fn column_label(column: usize) -> char {
    ('A'..='Z')
        .chain('a'..='z')
        .filter(|letter| !matches!(letter, 'I' | 'i'))
        .chain(['+', '*'])
        .nth(column)
        .unwrap_or('?')
}
