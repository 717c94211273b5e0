//! Writes clean judge text.

use crate::board::Size;
use crate::board::planes::{self, Symbols};

/// Returns the first line of a dump.
pub(crate) fn header(boards: u64, size: Size) -> String {
    let digits = boards.to_string();
    let reads_as_row = digits.len() == size.width() && digits.bytes().all(|digit| digit <= b'1');
    format!("{}{digits}\n", if reads_as_row { "0" } else { "" })
}

/// Appends the rows of each board in `boards`.
pub(crate) fn append_boards(size: Size, boards: &[u8], text: &mut Vec<u8>) {
    /// This is wider than any row, so that each row is written by one copy of fixed length.
    const COPY: usize = 32;
    let width = size.width();
    let mut cells = [0; Size::MAX_POINTS];
    let mut at = text.len();
    let end = at + boards.len() / size.board_bytes() * (width + 1) * size.height();
    text.resize(end + COPY, 0);
    for board in boards.chunks_exact(size.board_bytes()) {
        planes::unpack(board, Symbols::TEXT, &mut cells);
        for row in 0..size.height() {
            text[at..at + COPY].copy_from_slice(&cells[row * width..][..COPY]);
            text[at + width] = b'\n';
            at += width + 1;
        }
    }
    text.truncate(end);
}
