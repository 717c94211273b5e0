//! Writes clean dumps.

use crate::board::Size;
use crate::board::planes::{self, CellBytes};
use crate::settings::Symbols;

/// Returns the first line of a dump.
pub(crate) fn header(boards: u64, size: Size, symbols: &Symbols) -> String {
    let digits = boards.to_string();
    let reads_as_row =
        digits.len() == size.width() && digits.chars().all(|digit| symbols.words().contains(&digit.into()));
    format!("{}{digits}\n", if reads_as_row { "0" } else { "" })
}

/// Appends the rows of each board in `boards`. Symbols of several characters are set apart by spaces.
pub(crate) fn append_boards(size: Size, boards: &[u8], symbols: &Symbols, text: &mut Vec<u8>) {
    let words = symbols.words();
    if let [[black], [white], [empty]] = words.each_ref().map(String::as_bytes) {
        return append_bytes(size, boards, CellBytes::new([*black, *white, *empty]), text);
    }
    let (is_spaced, mut cells) = (words.iter().any(|word| word.chars().count() > 1), [0; Size::MAX_POINTS]);
    // Each cell is one copy of fixed length.
    let padded =
        words.each_ref().map(|word| std::array::from_fn::<u8, 24, _>(|at| *word.as_bytes().get(at).unwrap_or(&b' ')));
    for board in boards.chunks_exact(size.board_bytes()) {
        planes::unpack(board, CellBytes::new([0, 1, 2]), &mut cells);
        for row in cells[..size.points()].chunks(size.width()) {
            for cell in row.iter().map(|&cell| usize::from(cell)) {
                let end = text.len() + words[cell].len() + usize::from(is_spaced);
                text.extend_from_slice(&padded[cell]);
                text.truncate(end);
            }
            text.truncate(text.len() - usize::from(is_spaced));
            text.push(b'\n');
        }
    }
}

fn append_bytes(size: Size, boards: &[u8], symbols: CellBytes, text: &mut Vec<u8>) {
    /// This is wider than any row, so that each row is written by one copy of fixed length.
    const COPY: usize = 32;
    let width = size.width();
    let mut cells = [0; Size::MAX_POINTS];
    let mut at = text.len();
    let end = at + boards.len() / size.board_bytes() * (width + 1) * size.height();
    text.resize(end + COPY, 0);
    for board in boards.chunks_exact(size.board_bytes()) {
        planes::unpack(board, symbols, &mut cells);
        for row in 0..size.height() {
            text[at..at + COPY].copy_from_slice(&cells[row * width..][..COPY]);
            text[at + width] = b'\n';
            at += width + 1;
        }
    }
    text.truncate(end);
}
