//! One bit-packed position.

use std::fmt;

use super::planes::{self, CellBytes};
use super::{Counts, Size};

/// The colour of a stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Color {
    /// Black, or the mover where colours are not known.
    Black,
    /// White, or the opponent where colours are not known.
    White,
}

impl Color {
    pub(crate) fn name(self) -> &'static str {
        if self == Color::Black { "Black" } else { "White" }
    }

    #[inline]
    pub(crate) fn opposite(self) -> Color {
        if self == Color::Black { Color::White } else { Color::Black }
    }
}

/// A position as two bit planes. Points are (column, row), from 0 at the top left.
///
/// It prints as judge text.
///
/// ```
/// use stonecount::{Board, Color, Leader, Size};
///
/// let mut board = Board::new(Size::new(3, 2).unwrap());
/// board.set(2, 0, Some(Color::Black));
/// assert_eq!(board.to_string(), "##1\n###\n");
/// assert_eq!(board.counts().leader(), Leader::Black);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: Size,
    planes: Box<[u8]>,
}

impl Board {
    /// An empty board.
    pub fn new(size: Size) -> Board {
        Board { size, planes: vec![0; size.board_bytes()].into() }
    }

    pub(crate) fn from_planes(size: Size, planes: &[u8]) -> Board {
        debug_assert_eq!(planes.len(), size.board_bytes());
        Board { size, planes: planes.into() }
    }

    /// The board's size.
    pub fn size(&self) -> Size {
        self.size
    }

    pub(crate) fn planes(&self) -> &[u8] {
        &self.planes
    }

    /// Appends a byte for each point, row by row.
    pub(crate) fn append_cells(&self, symbols: CellBytes, out: &mut Vec<u8>) {
        let start = out.len();
        out.resize(start + 8 * self.size.plane_bytes(), 0);
        planes::unpack(&self.planes, symbols, &mut out[start..]);
        out.truncate(start + self.size.points());
    }

    /// 64 bits of the size and the stones. They are equal under the 8 symmetries, and the same in every release.
    pub fn symmetric_hash(&self) -> i64 {
        super::hash::of_board(self.size, &self.planes)
    }

    /// The stone on a point.
    ///
    /// # Panics
    /// If the point is off the board.
    pub fn get(&self, column: usize, row: usize) -> Option<Color> {
        let point = self.point(column, row);
        let (black, white) = self.planes.split_at(self.size.plane_bytes());
        if planes::bit(black, point) { Some(Color::Black) } else { planes::bit(white, point).then_some(Color::White) }
    }

    /// Puts a stone on a point, or clears it. Nothing is captured.
    ///
    /// # Panics
    /// If the point is off the board.
    pub fn set(&mut self, column: usize, row: usize, stone: Option<Color>) {
        let point = self.point(column, row);
        let (black, white) = self.planes.split_at_mut(self.size.plane_bytes());
        for (plane, color) in [(black, Color::Black), (white, Color::White)] {
            plane[point / 8] &= !(1 << (point % 8));
            if stone == Some(color) {
                planes::set_bit(plane, point);
            }
        }
    }

    /// The stones of each side.
    pub fn counts(&self) -> Counts {
        planes::count(&self.planes)
    }

    fn point(&self, column: usize, row: usize) -> usize {
        assert!(
            column < self.size.width() && row < self.size.height(),
            "({column}, {row}) is off a {} board",
            self.size
        );
        row * self.size.width() + column
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut cells = [0; Size::MAX_POINTS];
        planes::unpack(&self.planes, CellBytes::JUDGE, &mut cells);
        cells[..self.size.points()].chunks(self.size.width()).try_for_each(|row| writeln!(f, "{}", row.escape_ascii()))
    }
}
