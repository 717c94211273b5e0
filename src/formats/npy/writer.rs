//! Writes boards as an int8 array: 1 for black, -1 for white.

use super::{MAGIC, MOVERS_MARK};
use crate::board::planes::{self, Symbols};
use crate::board::{Sides, Size};

pub(crate) fn header(boards: u64, size: Size, sides: Sides) -> Vec<u8> {
    let (height, width, mark) = (size.height(), size.width(), if sides == Sides::Movers { MOVERS_MARK } else { "" });
    let fields = format!("{{'descr': '|i1', 'fortran_order': False, 'shape': ({boards}, {height}, {width}), }} {mark}");
    // The data starts at a multiple of 64, after a newline.
    let prefix = MAGIC.len() + 4;
    let len = (prefix + fields.len() + 1).next_multiple_of(64) - prefix;
    [MAGIC, &[1, 0], &(len as u16).to_le_bytes(), format!("{fields:<0$}\n", len - 1).as_bytes()].concat()
}

pub(crate) fn append_boards(size: Size, boards: &[u8], out: &mut Vec<u8>) {
    let mut cells = [0; Size::MAX_POINTS];
    out.reserve(boards.len() / size.board_bytes() * size.points());
    for board in boards.chunks_exact(size.board_bytes()) {
        planes::unpack(board, Symbols::INT8, &mut cells);
        out.extend_from_slice(&cells[..size.points()]);
    }
}
