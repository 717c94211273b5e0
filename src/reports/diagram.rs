//! One board, drawn for a terminal or as SVG.

use super::svg::Svg;
use crate::board::{Board, Color, Sides, Size};
use crate::error::printable;

/// Letters without I, as in GTP; past Z they go on in lower case.
pub(crate) fn column_label(column: usize) -> char {
    ('A'..='Z')
        .chain('a'..='z')
        .filter(|letter| !matches!(letter, 'I' | 'i'))
        .chain(['+', '*'])
        .nth(column)
        .unwrap_or('?')
}

fn is_star_point(size: Size, column: usize, row: usize) -> bool {
    let on_star_line = |at: usize, side: usize| {
        let edge = if side >= 13 { 3 } else { 2 };
        side >= 9 && (at == edge || at == side - 1 - edge || side >= 15 && 2 * at + 1 == side)
    };
    let centre = 2 * column + 1 == size.width() && 2 * row + 1 == size.height() && size.width() >= 9;
    centre || on_star_line(column, size.width()) && on_star_line(row, size.height())
}

fn legend(board: &Board, sides: Sides, [black_mark, white_mark]: [&str; 2]) -> String {
    let ([black, white], counts) = (sides.names(), board.counts());
    format!(
        "{black}{black_mark} {}, {white}{white_mark} {}: {}",
        counts.black,
        counts.white,
        sides.leaders()[counts.leader_index()]
    )
}

pub(crate) fn to_text(board: &Board, sides: Sides, caption: &str) -> String {
    let size = board.size();
    let letters: String = (0..size.width()).flat_map(|column| [' ', column_label(column)]).collect();
    let mut text = format!("{}\n  {letters}\n", printable(caption));
    for row in 0..size.height() {
        let mark = |column| match board.get(column, row) {
            Some(Color::Black) => 'X',
            Some(Color::White) => 'O',
            None if is_star_point(size, column, row) => '+',
            None => '.',
        };
        let points: String = (0..size.width()).flat_map(|column| [' ', mark(column)]).collect();
        text += &format!("{0:>2}{points} {0}\n", size.height() - row);
    }
    format!("{text}  {letters}\n{}\n", legend(board, sides, [" (X)", " (O)"]))
}

pub(crate) fn to_svg(board: &Board, sides: Sides, caption: &str) -> String {
    const STEP: f64 = 26.0;
    let size = board.size();
    let (x, y) = (|column: usize| (column as f64 + 1.5) * STEP, |row: usize| (row as f64 + 1.5) * STEP);
    let (right, bottom) = (x(size.width() - 1), y(size.height() - 1));
    let width = (right + STEP).max(7.0 * caption.chars().count().clamp(56, 200) as f64);
    let mut svg = Svg::new(width, bottom + 3.0 * STEP, caption);
    svg.rect([0.0, 0.0, right + STEP, bottom + STEP], "#e3be78");
    for column in 0..size.width() {
        svg.line([x(column), y(0), x(column), bottom], "#222");
        svg.text([x(column), 0.7 * STEP], "middle", &column_label(column).to_string());
    }
    for row in 0..size.height() {
        svg.line([x(0), y(row), right, y(row)], "#222");
        svg.text([0.8 * STEP, y(row) + 4.0], "end", &(size.height() - row).to_string());
    }
    for (column, row) in (0..size.points()).map(|point| (point % size.width(), point / size.width())) {
        match board.get(column, row) {
            Some(color) => {
                svg.circle([x(column), y(row), 0.47 * STEP], if color == Color::Black { "black" } else { "white" })
            }
            None if is_star_point(size, column, row) => svg.circle([x(column), y(row), 2.5], "#222"),
            None => {}
        }
    }
    let marks = if sides == Sides::Movers { [" (drawn dark)", " (drawn light)"] } else { ["", ""] };
    svg.text([8.0, bottom + 1.8 * STEP], "start", caption);
    svg.text([8.0, bottom + 2.5 * STEP], "start", &legend(board, sides, marks));
    svg.finish()
}
