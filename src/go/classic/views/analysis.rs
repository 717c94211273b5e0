//! One board's analysis: a row of a table, or its groups and a heat map.

use std::fmt::Write;

use super::standing;
use crate::board::Color;
use crate::go::classic::analyst::{Analysis, Analyst};
use crate::go::classic::reading::Status;
use crate::go::classic::reading::grades::{ESCAPE, graded};
use crate::go::rules::{Game, Point, Position, color_name, rounded};
use crate::output::plots::diagram::{self, Drawing};
use crate::output::tables::columns::Kind;
use crate::output::tables::sheet::{Cell, Columns};

/// The first four say where the board is from.
pub const COLUMNS: Columns = &[
    ("case", Kind::Integer),
    ("file", Kind::Text),
    ("game", Kind::Integer),
    ("move", Kind::Integer),
    ("to_move", Kind::Text),
    ("komi", Kind::Real),
    ("lead", Kind::Real),
    ("win_probability", Kind::Real),
    ("dead_black", Kind::Integer),
    ("dead_white", Kind::Integer),
    ("thickness_black", Kind::Real),
    ("thickness_white", Kind::Real),
    ("dead_stones", Kind::Text),
];

/// The cells after the first four.
pub fn cells(game: &Game, analysis: &Analysis, analyst: &Analyst) -> [Cell; COLUMNS.len() - 4] {
    let real = |value: f32, digits| Cell::Real(format!("{:?}", rounded(value, digits)));
    let dead = |color: Color| {
        Cell::Integer(analysis.count.dead.iter().filter(|&&stone| game.position.at(stone) == color).count() as u64)
    };
    let [black, white] = analyst.summarize(analysis).thickness;
    [
        Cell::Text(color_name(game.to_move).into()),
        real(game.komi, 3),
        real(analysis.lead, 2),
        real(analysis.black_wins, 4),
        dead(Color::Black),
        dead(Color::White),
        real(black, 1),
        real(white, 1),
        Cell::Text(game.grid().names(analysis.count.dead.iter().copied())),
    ]
}

/// The liberties of a group's weakest string, each with its grade.
fn weakest(position: &Position, stones: &[Point]) -> String {
    let Some(string) = stones.iter().copied().min_by_key(|&stone| (position.liberty_count(stone), stone)) else {
        return String::new();
    };
    let (count, name) = (position.liberty_count(string), position.grid.name(string));
    let grades = graded::<4>(position, string);
    let grades = grades.iter().map(|liberty| format!("{} {}", position.grid.name(liberty.point), liberty.grade(count)));
    format!(
        "{name}: {}",
        if count >= ESCAPE { format!("{count} liberties") } else { grades.collect::<Vec<_>>().join(", ") }
    )
}

fn groups(game: &Game, analysis: &Analysis, analyst: &Analyst) -> String {
    let grid = game.grid();
    let mut text =
        "group  colour  stones  grade  eyes  safety  thickness    search             weakest string: liberty grades\n"
            .to_owned();
    let mut groups: Vec<_> = analysis.survey.groups.iter().enumerate().collect();
    groups.sort_by_key(|(_, group)| (group.color == Color::White, group.stones.iter().min()));
    for (index, group) in groups {
        let thickness = analysis.judgment.thickness(index, analyst.worth());
        let search = match group.status {
            Status::Critical { attack, defence } => format!("critical {}/{}", grid.name(attack), grid.name(defence)),
            status => status.name().into(),
        };
        let _ = writeln!(
            text,
            "{:7}{:8}{:6}{:7.2}{:6.1}{:7.0}%  {:13}{search:19}{}",
            grid.names(group.stones.iter().min().copied()),
            color_name(group.color),
            group.stones.len(),
            group.grade,
            group.eyes,
            100.0 * analysis.judgment.safety[index],
            thickness.map_or("-".into(), |[basic, added]| format!("{basic:.1} {:+.1}", rounded(added, 1))),
            weakest(&game.position, &group.stones),
        );
    }
    text
}

/// `in_color` shades the points for a terminal.
pub fn to_text(game: &Game, analysis: &Analysis, analyst: &Analyst, caption: &str, in_color: bool) -> String {
    let grid = game.grid();
    let mark = |column, row| {
        let point = grid.point(column, row);
        let (control, is_dead) = (analysis.judgment.control[point], analysis.count.dead.contains(&point));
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
    let board = diagram::frame(grid.size, caption, mark);
    format!("{board}{legend}\n{}\n\n{}", standing(game, analysis), groups(game, analysis, analyst))
}

pub fn to_svg(game: &Game, analysis: &Analysis, caption: &str) -> String {
    let grid = game.grid();
    let legend = "Squares show control, blue for Black and red for White; dead stones are crossed";
    let mut drawing = Drawing::new(&game.board(), &[caption, &standing(game, analysis), legend]);
    for point in grid.points() {
        let control = analysis.judgment.control[point];
        if game.position.is_empty(point) {
            drawing.shade(
                grid.place(point),
                if control > 0.0 { "#0b3d91" } else { "#d62718" },
                0.75 * f64::from(control.abs()),
            );
        } else if analysis.count.dead.contains(&point) {
            drawing.cross(grid.place(point));
        }
    }
    drawing.finish()
}
