//! Shows the assessment of one board, as a row of a table or as a heat map.

use super::headline::headline;
use super::score_sheet::score_sheet;
use crate::board::Color;
use crate::go::bulk::{EvaluationColumn, InputBoard};
use crate::go::engine::Assessment;
use crate::go::rules::{Game, rounded};
use crate::output::plots::diagram::{self, Drawing};
use crate::output::tables::{Cell, ColumnType, Schema};

/// The columns that follow those of `InputBoard::row`.
const COLUMNS: [(&str, ColumnType); 5] = [
    ("dead_black", ColumnType::Integer),
    ("dead_white", ColumnType::Integer),
    ("thickness_black", ColumnType::Real),
    ("thickness_white", ColumnType::Real),
    ("dead_stones", ColumnType::Text),
];

pub fn schema() -> Schema {
    Schema::new(EvaluationColumn::schema(InputBoard::COLUMNS).fields.into_iter().chain(COLUMNS))
}

pub fn cells(board: &InputBoard, assessment: &Assessment) -> Vec<Cell<'static>> {
    let game = &board.game;
    let dead = |color: Color| {
        Cell::Integer(assessment.dead.iter().filter(|&&stone| game.position.at(stone) == color).count() as i64)
    };
    let thickness =
        |color: Color| assessment.thickness.map_or(Cell::Null, |both| rounded(both[color as usize], 1).into());
    let mut cells = board.row(assessment.standing);
    cells.extend([dead(Color::Black), dead(Color::White), thickness(Color::Black), thickness(Color::White)]);
    cells.push(game.grid().names(assessment.dead.iter().copied()).into());
    cells
}

/// `in_color` shades the points for a terminal.
pub fn to_text(game: &Game, knows_mover: bool, assessment: &Assessment, caption: &str, in_color: bool) -> String {
    let grid = game.grid();
    let mark = |column, row| {
        let point = grid.point(column, row);
        let (control, is_dead) = (assessment.ownership[point], assessment.dead.contains(&point));
        let mark = match game.position.at(point).color() {
            Some(color) => [['X', 'x'], ['O', 'o']][color as usize][usize::from(is_dead)],
            None => ['=', '-', '.', '+', '#'][(2.5 * (control + 1.0)).clamp(0.0, 4.0) as usize],
        };
        // The 256 colours have a ramp from white to blue, and one to red.
        let fade = (5.0 - 3.4 * control.abs()).round() as u8;
        let background = 16 + 6 * fade + if control > 0.0 { 36 * fade + 5 } else { 36 * 5 + fade };
        if in_color { format!("\x1b[30;48;5;{background}m {mark}\x1b[0m") } else { format!(" {mark}") }
    };
    let legend = "X Black, O White, x o dead; control: # + Black's, . open, - = White's";
    let diagram = diagram::frame(grid.size, caption, mark);
    let standing = match &assessment.count {
        Some(count) => score_sheet(game, count),
        None => headline(game, knows_mover, assessment.standing) + "\n",
    };
    format!("{diagram}{legend}\n{standing}\n{}", assessment.explanation)
}

pub fn to_svg(board: &InputBoard, assessment: &Assessment) -> String {
    let (game, grid) = (&board.game, board.game.grid());
    let legend = "Squares show control, blue for Black and red for White; dead stones are crossed";
    let mut drawing = Drawing::new(
        &game.board(),
        &[&board.caption(), &headline(game, board.knows_mover, assessment.standing), legend],
    );
    for point in grid.points() {
        let control = assessment.ownership[point];
        if game.position.is_empty(point) {
            drawing.shade(
                grid.place(point),
                if control > 0.0 { "#0b3d91" } else { "#d62718" },
                0.75 * f64::from(control.abs()),
            );
        } else if assessment.dead.contains(&point) {
            drawing.cross(grid.place(point));
        }
    }
    drawing.finish()
}
