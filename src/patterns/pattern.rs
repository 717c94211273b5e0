//! A pattern as it was drawn.

use std::fmt;

use crate::board::{Board, Color, Size};

/// What a point of a pattern may hold: a bit for Black, one for White, and one for no stone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Allowed(u8);

impl Allowed {
    /// By the bits. No point allows nothing.
    const SYMBOLS: &[u8; 8] = b" XO .xo?";
    pub const ANYTHING: Allowed = Allowed(7);

    pub fn only(stone: Option<Color>) -> Allowed {
        Allowed(1 << stone.map_or(2, |color| color as u8))
    }

    pub fn of_symbol(symbol: u8) -> Option<Allowed> {
        let symbol = if matches!(symbol, b',' | b'+') { b'.' } else { symbol };
        Allowed::SYMBOLS.iter().position(|&known| known == symbol && known != b' ').map(|bits| Allowed(bits as u8))
    }

    pub fn symbol(self) -> char {
        Allowed::SYMBOLS[usize::from(self.0)].into()
    }

    #[inline(always)]
    pub fn has(self, stone: Option<Color>) -> bool {
        self.0 & Allowed::only(stone).0 != 0
    }

    pub(super) fn swapped(self) -> Allowed {
        Allowed(self.0 & 4 | self.0 >> 1 & 1 | (self.0 & 1) << 1)
    }
}

/// Whether a side is the edge of the board: left and right, and then top and bottom.
pub(crate) type Edges = [[bool; 2]; 2];

/// A diagram to look for, under the 8 symmetries and with its colours as drawn or swapped.
///
/// It parses from the text of a diagram or of a game record, and prints as a diagram.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub(crate) size: Size,
    /// Row by row from the top.
    pub(crate) points: Vec<Allowed>,
    pub(crate) edges: Edges,
    pub(crate) has_fixed_colors: bool,
}

impl Pattern {
    /// Forbids the swap of colours.
    #[must_use]
    pub fn fixed_colors(self, has_fixed_colors: bool) -> Pattern {
        Pattern { has_fixed_colors, ..self }
    }

    /// The columns and rows of the diagram.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Draws the diagram with `mark` for each column and row.
    pub(crate) fn draw(&self, mark: impl Fn(usize, usize) -> char) -> String {
        let [[left, right], [top, bottom]] = self.edges;
        let line = |inside: String, gap: &str, edge: &str| {
            let [before, after] = [left.then(|| [edge, gap].concat()), right.then(|| [gap, edge].concat())];
            before.unwrap_or_default() + &inside + &after.unwrap_or_default() + "\n"
        };
        let row = |row| {
            line(
                (0..self.size.width()).map(|column| mark(column, row).to_string()).collect::<Vec<_>>().join(" "),
                " ",
                "|",
            )
        };
        let edge = |is_there: bool| is_there.then(|| line("-".repeat(2 * self.size.width() - 1), "-", "+"));
        edge(top).into_iter().chain((0..self.size.height()).map(row)).chain(edge(bottom)).collect()
    }

    pub(crate) fn at(&self, column: usize, row: usize) -> Allowed {
        self.points[row * self.size.width() + column]
    }
}

/// The pattern of a whole board.
impl From<&Board> for Pattern {
    fn from(board: &Board) -> Pattern {
        let size = board.size();
        let points =
            (0..size.points()).map(|point| Allowed::only(board.get(point % size.width(), point / size.width())));
        Pattern { size, points: points.collect(), edges: [[true; 2]; 2], has_fixed_colors: false }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.draw(|column, row| self.at(column, row).symbol()))
    }
}
