//! Boards and tables as text.

use crate::error::printable;
use crate::ewn::{Position, Side, Square};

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

/// Rows in columns. The first `labels` are set to the left, and the others to the right.
pub(super) fn table(rows: &[Vec<String>], labels: usize) -> String {
    let width = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| printable(cell).chars().count()).max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().map(|cell| printable(cell)).zip(&widths).enumerate();
        let padded = cells.map(|(column, (cell, &width))| match column < labels {
            true => format!("{cell:width$}"),
            false => format!("{cell:>width$}"),
        });
        padded.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

pub(super) fn row<const N: usize>(cells: [&dyn std::fmt::Display; N]) -> Vec<String> {
    cells.iter().map(ToString::to_string).collect()
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
