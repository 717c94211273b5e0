//! One board, drawn for a terminal or as SVG.

use super::svg::Svg;
use crate::board::Sides;
use crate::board::{Board, Color, Size, column_label};
use crate::error::printable;

pub fn is_star_point(size: Size, column: usize, row: usize) -> bool {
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

/// A board of two characters a point, with its coordinates around it.
pub fn frame(size: Size, caption: &str, point: impl Fn(usize, usize) -> String) -> String {
    let letters: String = (0..size.width()).flat_map(|column| [' ', column_label(column)]).collect();
    let mut text = format!("{}\n  {letters}\n", printable(caption));
    for row in 0..size.height() {
        let points: String = (0..size.width()).map(|column| point(column, row)).collect();
        text += &format!("{0:>2}{points} {0}\n", size.height() - row);
    }
    format!("{text}  {letters}\n")
}

pub fn to_text(board: &Board, sides: Sides, caption: &str) -> String {
    format!("{}{}\n", stones(board, caption), legend(board, sides, [" (X)", " (O)"]))
}

/// Draws the board alone, without the line on who has more.
pub fn stones(board: &Board, caption: &str) -> String {
    frame(board.size(), caption, |column, row| format!(" {}", mark(board, column, row)))
}

pub fn mark(board: &Board, column: usize, row: usize) -> char {
    match board.get(column, row) {
        Some(Color::Black) => 'X',
        Some(Color::White) => 'O',
        None if is_star_point(board.size(), column, row) => '+',
        None => '.',
    }
}

/// Draws a board with brackets around the point of the `last` move.
#[cfg(feature = "go")]
pub fn with_last_move(size: Size, last: Option<(usize, usize)>, mark: impl Fn(usize, usize) -> char) -> String {
    let point = |column, row| format!("{}{}", if last == Some((column, row)) { '(' } else { ' ' }, mark(column, row));
    let mut text = frame(size, "", point);
    if let Some(open) = text.find('(') {
        text.replace_range(open + 2..open + 3, ")");
    }
    text
}

pub fn to_svg(board: &Board, sides: Sides, caption: &str) -> String {
    let marks = if sides == Sides::Movers { [" (drawn dark)", " (drawn light)"] } else { ["", ""] };
    Drawing::new(board, &[caption, &legend(board, sides, marks)]).finish()
}

const STEP: f64 = 26.0;

/// The pixel coordinate of a column or a row.
fn middle(line: usize) -> f64 {
    (line as f64 + 1.5) * STEP
}

/// A board as SVG, to which marks can be added.
pub struct Drawing(Svg);

impl Drawing {
    /// The first caption is the title too.
    pub fn new(board: &Board, captions: &[&str]) -> Drawing {
        Drawing::with_table(board, captions, &[])
    }

    /// The rows of `table` follow the captions, with their spaces kept.
    pub fn with_table(board: &Board, captions: &[&str], table: &[String]) -> Drawing {
        let size = board.size();
        let (right, bottom) = (middle(size.width() - 1), middle(size.height() - 1));
        let longest =
            captions.iter().map(|caption| caption.chars().count()).chain(table.iter().map(|row| row.len() + 6)).max();
        let width = (right + STEP).max(7.0 * longest.unwrap_or(0).clamp(56, 200) as f64);
        let below = |line: usize| bottom + (1.8 + 0.7 * line as f64) * STEP;
        let mut svg = Svg::new(
            width,
            (below(captions.len() + table.len()) - 0.2 * STEP).round(),
            captions.first().unwrap_or(&""),
        );
        svg.rect([0.0, 0.0, right + STEP, bottom + STEP], "#e3be78");
        for column in 0..size.width() {
            svg.line([middle(column), middle(0), middle(column), bottom], "#222");
            svg.text([middle(column), 0.7 * STEP], "middle", &column_label(column).to_string());
        }
        for row in 0..size.height() {
            svg.line([middle(0), middle(row), right, middle(row)], "#222");
            svg.text([0.8 * STEP, middle(row) + 4.0], "end", &(size.height() - row).to_string());
        }
        for (column, row) in (0..size.points()).map(|point| (point % size.width(), point / size.width())) {
            let (x, y) = (middle(column), middle(row));
            match board.get(column, row) {
                Some(color) => svg.circle([x, y, 0.47 * STEP], if color == Color::Black { "black" } else { "white" }),
                None if is_star_point(size, column, row) => svg.circle([x, y, 2.5], "#222"),
                None => {}
            }
        }
        captions.iter().enumerate().for_each(|(line, caption)| svg.text([8.0, below(line)], "start", caption));
        (captions.len()..).zip(table).for_each(|(line, row)| svg.fixed_text([8.0, below(line)], row));
        Drawing(svg)
    }

    #[cfg(feature = "go")]
    pub fn shade(&mut self, (column, row): (usize, usize), fill: &str, opacity: f64) {
        let [x, y] = [column, row].map(|line| middle(line) - STEP / 2.0);
        self.0.element(format_args!(
            "rect x=\"{x}\" y=\"{y}\" width=\"{STEP}\" height=\"{STEP}\" fill=\"{fill}\" opacity=\"{opacity:.2}\""
        ));
    }

    #[cfg(feature = "go")]
    pub fn cross(&mut self, (column, row): (usize, usize)) {
        let [x, y] = [column, row].map(|line| middle(line) - 6.0);
        self.0.element(format_args!("path d=\"M{x} {y}l12 12m0 -12l-12 12\" stroke=\"#e08000\" stroke-width=\"3\""));
    }

    #[cfg(feature = "go")]
    pub fn label(&mut self, (column, row): (usize, usize), text: &str, fill: &str) {
        self.0.circle([middle(column), middle(row), 0.4 * STEP], fill);
        self.0.text([middle(column), middle(row) + 4.0], "middle", text);
    }

    pub fn finish(self) -> String {
        self.0.finish()
    }
}
