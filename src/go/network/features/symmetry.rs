//! The eight ways to show a board to a network.

use crate::board::Size;

/// A rotation or reflection, in KataGo's numbering: 1 flips top and bottom, 2 flips left and right, and 4 then
/// exchanges rows and columns. A rectangle is never transposed, so on one 4 to 7 are the same as 0 to 3.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry(u8);

impl Symmetry {
    /// In the order of their numbers. The first changes nothing.
    pub const ALL: [Symmetry; 8] =
        [Symmetry(0), Symmetry(1), Symmetry(2), Symmetry(3), Symmetry(4), Symmetry(5), Symmetry(6), Symmetry(7)];

    /// Where `point` goes. Points are numbered `row * width + column`.
    #[inline]
    pub fn apply(self, point: usize, size: Size) -> usize {
        let (width, height) = (size.width(), size.height());
        let (column, row) = (point % width, point / width);
        let row = if self.0 & 1 == 0 { row } else { height - 1 - row };
        let column = if self.0 & 2 == 0 { column } else { width - 1 - column };
        if self.0 & 4 == 0 || width != height { row * width + column } else { column * width + row }
    }
}
