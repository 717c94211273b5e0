//! Writes boards as an int8 array.

use super::{MAGIC, MOVERS_MARK};
use crate::board::planes::{self, CellBytes};
use crate::board::{Sides, Size};

pub(crate) fn header(boards: u64, size: Size, sides: Sides) -> Vec<u8> {
    array_header("|i1", boards, &[size.height(), size.width()], if sides == Sides::Movers { MOVERS_MARK } else { "" })
}

/// The header of any array. `kind` is NumPy's code for the type.
pub(crate) fn array_header(kind: &str, rows: u64, row_shape: &[usize], comment: &str) -> Vec<u8> {
    let sides: Vec<_> = row_shape.iter().map(|side| format!(" {side}")).collect();
    let shape = format!("{rows},{}", sides.join(","));
    let fields = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({shape}), }} {comment}");
    // The data starts at a multiple of 64, after a newline.
    let prefix = MAGIC.len() + 4;
    let len = (prefix + fields.len() + 1).next_multiple_of(64) - prefix;
    [MAGIC, &[1, 0], &(len as u16).to_le_bytes(), format!("{fields:<0$}\n", len - 1).as_bytes()].concat()
}

pub(crate) fn append_boards(size: Size, boards: &[u8], symbols: CellBytes, out: &mut Vec<u8>) {
    let mut cells = [0; Size::MAX_POINTS];
    out.reserve(boards.len() / size.board_bytes() * size.points());
    for board in boards.chunks_exact(size.board_bytes()) {
        planes::unpack(board, symbols, &mut cells);
        out.extend_from_slice(&cells[..size.points()]);
    }
}
