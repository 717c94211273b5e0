//! A review as JSON, and as a table with a row for each move.

use std::io::Write;

use serde_json::{Value, json};

use super::{PHASES, Report};
use crate::error::Result;
use crate::go::engine::Standing;
use crate::go::review::mistakes::TurningPoint;
use crate::go::rules::{color_name, rounded};
use crate::output::tables::{ColumnType, Schema, TableFormat, TableWriter};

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
            "points_lost": moment.points_lost.map(|points| rounded(points, 2)),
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
            entry
        };
        let positions = self.review.course.iter().enumerate().map(|(number, it)| self.position(number, it.standing));
        json!({
            "guessed_komi": self.guessed_komi,
            "positions": positions.collect::<Value>(),
            "turning_points": self.review.turning_points.iter().map(turn).collect::<Value>(),
        })
    }

    pub fn write_csv(&self, out: &mut (dyn Write + Send)) -> Result<()> {
        let (mut table, grid) = (TableWriter::new(TableFormat::Csv, Schema::new(COLUMNS), out)?, self.grid());
        for (number, moment) in self.review.course.iter().enumerate() {
            let Some((color, point)) = moment.played else { continue };
            let line = self.review.turning_point(number).map(|turn| &turn.line);
            table.push(&[
                number.into(),
                color_name(color).into(),
                grid.name(point).into(),
                rounded(moment.standing.lead, 2).into(),
                rounded(moment.standing.black_wins, 4).into(),
                moment.points_lost.map(|points| rounded(points, 2)).into(),
                PHASES[self.phase(number)].into(),
                line.map(|line| grid.name(line[0])).into(),
                line.map(|line| grid.names(line.iter().copied())).into(),
            ])?;
        }
        table.finish().map(drop)
    }
}
