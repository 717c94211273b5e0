//! Boards and tables as text.

use comfy_table::{CellAlignment, Table, presets};

use crate::error::printable;
use crate::ewn::{Move, Position, Side, Square};

/// Draws the board. Beside it stand the number of die faces that move each piece, and then `notes`.
pub(super) fn board(position: &Position, notes: &[String]) -> String {
    let face_counts = Side::BOTH.map(|side| {
        let pieces = (1..).zip(position.face_counts(side)).filter(|&(_, share)| share > 0);
        let face_counts: Vec<_> =
            pieces.map(|(number, share)| format!("{}{number} {share}/6", side.letter())).collect();
        face_counts.join("  ")
    });
    let mut beside = face_counts.iter().chain(notes);
    let mut text = String::new();
    for rank in (0..5).rev() {
        let pieces = (0..5).map(|file| position.piece_on(Square::new(file, rank)?));
        let cell = |piece: Option<(Side, u8)>| piece.map_or(" .".into(), |(side, n)| format!("{}{n}", side.letter()));
        let cells: Vec<String> = pieces.map(cell).collect();
        text +=
            format!("  {}  {}    {}", rank + 1, cells.join(" "), beside.next().map_or("", String::as_str)).trim_end();
        text += "\n";
    }
    text + "      a  b  c  d  e\n"
}

/// The piece that a move takes, such as `B4`.
pub(super) fn captured(before: &Position, played: Move) -> Option<String> {
    before.piece_on(played.to).map(|(side, number)| format!("{}{number}", side.letter()))
}

/// Lays rows out in columns. The first `label_columns` are aligned to the left, and the others to the right.
pub(super) fn table(rows: &[Vec<String>], label_columns: usize) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows.iter().map(|row| row.iter().map(|cell| printable(cell))));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if index < label_columns { CellAlignment::Left } else { CellAlignment::Right });
    }
    table.trim_fmt() + "\n"
}

pub(super) fn row<const N: usize>(cells: [&dyn std::fmt::Display; N]) -> Vec<String> {
    cells.iter().map(ToString::to_string).collect()
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
