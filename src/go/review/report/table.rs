//! A review as JSON, and as tables of its moves and its turning points.

use serde_json::{Value, json};

use super::Report;
use crate::go::engine::Standing;
use crate::go::review::course::Moment;
use crate::go::review::mistakes::TurningPoint;
use crate::go::review::summary::{PHASES, phase};
use crate::go::rules::{color_name, rounded};
use crate::output::tables::{Cell, ColumnType, Schema};

const COLUMNS: [(&str, ColumnType); 9] = [
    ("move", ColumnType::Integer),
    ("color", ColumnType::Text),
    ("played", ColumnType::Text),
    ("lead", ColumnType::Real),
    ("win_probability", ColumnType::Real),
    ("points_lost", ColumnType::Real),
    ("phase", ColumnType::Text),
    ("suggested", ColumnType::Text),
    ("continuation", ColumnType::Text),
];

const LESSON_COLUMNS: [(&str, ColumnType); 9] = [
    ("move", ColumnType::Integer),
    ("moves", ColumnType::Text),
    ("color", ColumnType::Text),
    ("played", ColumnType::Text),
    ("lead_before", ColumnType::Real),
    ("lead", ColumnType::Real),
    ("points_lost", ColumnType::Real),
    ("suggested", ColumnType::Text),
    ("continuation", ColumnType::Text),
];

pub fn moves_schema() -> Schema {
    Schema::new(COLUMNS)
}

pub fn lessons_schema() -> Schema {
    Schema::new(LESSON_COLUMNS)
}

impl Report<'_> {
    fn position(&self, number: usize, standing: Standing) -> Value {
        let moment = &self.review.course[number];
        let (color, played) = moment.played.map(|(color, point)| (color_name(color), self.grid().name(point))).unzip();
        json!({
            "move": number,
            "color": color,
            "played": played,
            "lead": rounded(standing.lead, 2),
            "win_probability": rounded(standing.black_wins, 4),
            "points_lost": self.review.points_lost(number).map(|points| rounded(points, 2)),
            "best_moves": moment.best_moves.iter().map(|&point| self.grid().name(point)).collect::<Value>(),
        })
    }

    pub fn to_json(&self) -> Value {
        let turn = |turn: &TurningPoint| {
            let ([before, after], names) = (turn.change, turn.line.iter().map(|&point| self.grid().name(point)));
            let mut entry = self.position(turn.number, after);
            entry["points_lost"] = rounded(turn.points_lost(), 2).into();
            entry["lead_before"] = rounded(before.lead, 2).into();
            entry["win_probability_before"] = rounded(before.black_wins, 4).into();
            entry["suggested"] = names.clone().next().into();
            entry["continuation"] = names.collect();
            entry["moves"] = json!(turn.moves);
            entry["lesson"] = self.lesson(turn).into();
            entry["stones_at_stake"] = self.stones_at_stake(turn).into_iter().map(|it| self.grid().name(it)).collect();
            // These would be the moves after the mistake, and not in its place.
            entry.as_object_mut().map(|fields| fields.shift_remove("best_moves"));
            entry
        };
        let positions = self.review.course.iter().enumerate().map(|(number, it)| self.position(number, it.standing));
        json!({
            "guessed_komi": self.guessed_komi,
            "positions": positions.collect::<Value>(),
            "turning_points": self.review.turning_points.iter().map(turn).collect::<Value>(),
        })
    }

    /// The rows of [`moves_schema`].
    pub fn move_rows(&self) -> Vec<Vec<Cell<'static>>> {
        let row = |(number, moment): (usize, &Moment)| {
            let ((color, point), grid) = (moment.played?, self.grid());
            let line = self.review.turning_point(number).map(|turn| &turn.line);
            Some(vec![
                number.into(),
                color_name(color).into(),
                grid.name(point).into(),
                rounded(moment.standing.lead, 2).into(),
                rounded(moment.standing.black_wins, 4).into(),
                self.review.points_lost(number).map(|points| rounded(points, 2)).into(),
                PHASES[phase(grid.size, number)].into(),
                line.map(|line| grid.name(line[0])).into(),
                line.map(|line| grid.sequence(line.iter().copied())).into(),
            ])
        };
        self.review.course.iter().enumerate().filter_map(row).collect()
    }

    /// The rows of [`lessons_schema`].
    pub fn lesson_rows(&self) -> Vec<Vec<Cell<'static>>> {
        let row = |turn: &TurningPoint| {
            vec![
                turn.number.into(),
                turn.moves.iter().map(usize::to_string).collect::<Vec<_>>().join(" ").into(),
                color_name(turn.game.to_move).into(),
                self.review.course[turn.number].played.map(|(_, point)| self.grid().name(point)).into(),
                rounded(turn.change[0].lead, 2).into(),
                rounded(turn.change[1].lead, 2).into(),
                rounded(turn.points_lost(), 2).into(),
                self.grid().name(turn.line[0]).into(),
                self.grid().sequence(turn.line.iter().copied()).into(),
            ]
        };
        self.review.turning_points.iter().map(row).collect()
    }
}
