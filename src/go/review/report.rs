//! Shows a review as text, JSON, a chart, or a record with comments.

use std::fmt::Write;

use serde_json::json;

use super::advice;
use super::course::{Moment, Review, TurningPoint};
use super::headline::summary;
use crate::error::printable;
use crate::formats::sgf::SgfWriter;
use crate::go::engine::Standing;
use crate::go::rules::{Game, Grid, PASS, color_name, coordinates, rounded};
use crate::output::plots::chart::{self, Panel, Series};
use crate::record::GameRecord;
use crate::record::{Field, GameInfo};

const PLOT_COLUMNS: usize = 72;
const PLOT_ROWS: usize = 9;

fn title(record: &GameRecord) -> String {
    let [black, white] = [Field::BlackPlayer, Field::WhitePlayer].map(|field| record.info.text(field).unwrap_or("?"));
    let result = record.info.text(Field::Result).map(|result| format!(", {result}")).unwrap_or_default();
    format!("{black} (Black) against {white} (White){result}")
}

fn explanation(review: &Review, turn: &TurningPoint) -> String {
    let played = review.course[turn.number].played.map_or(PASS, |(_, point)| point);
    let [before, after] = turn.change.map(summary);
    let (side, name) = (color_name(turn.game.to_move), turn.game.grid().name(played));
    let verdict = if turn.advice.best() == played { "the move is also the one suggested" } else { "suggested" };
    format!(
        "move {}, {side} {name}: from {before} to {after}\n  {verdict}: {}",
        turn.number,
        advice::reason(&turn.game, &turn.advice)
    )
}

/// A round number of points that no lead exceeds.
fn widest_lead(review: &Review) -> f32 {
    (review.course.iter().map(|moment| moment.standing.lead.abs()).fold(1.0, f32::max) / 10.0).ceil() * 10.0
}

/// Bars up and down from the middle of the range.
fn plot(review: &Review, title: &str, [low, high]: [f32; 2], value: fn(&Standing) -> f32) -> String {
    let (stretch, middle) = (review.course.len().div_ceil(PLOT_COLUMNS), PLOT_ROWS / 2);
    let height = |moments: &[Moment]| {
        let mean = moments.iter().map(|moment| value(&moment.standing)).sum::<f32>() / moments.len() as f32;
        ((high - mean) / (high - low) * (PLOT_ROWS - 1) as f32).round() as usize
    };
    let rows: Vec<usize> = review.course.chunks(stretch).map(height).collect();
    let mut text = format!("{title}\n");
    for row in 0..PLOT_ROWS {
        let mark = |&top: &usize| match row {
            _ if row == top => '*',
            _ if row == middle => '-',
            _ if (top.min(middle)..top.max(middle)).contains(&row) => ':',
            _ => ' ',
        };
        let label = high - (high - low) * row as f32 / (PLOT_ROWS - 1) as f32;
        let label = if row % 2 == 0 { label.to_string() } else { String::new() };
        let _ = writeln!(text, "{label:>5} |{}", rows.iter().map(mark).collect::<String>().trim_end());
    }
    let moves: String = (0..rows.len()).step_by(10).map(|column| format!("{:<10}", column * stretch)).collect();
    format!("{text} move  {}\n", moves.trim_end())
}

pub fn to_text(review: &Review, record: &GameRecord) -> String {
    let widest = widest_lead(review);
    let mut text = format!(
        "{}\n\n{}\n{}\n",
        printable(&title(record)),
        plot(review, "Black's lead in points", [-widest, widest], |standing| standing.lead),
        plot(review, "Black's win probability in percent", [0.0, 100.0], |standing| 100.0 * standing.black_wins)
    );
    review.course.last().into_iter().for_each(|last| text += &format!("At the end: {}\n", summary(last.standing)));
    text += if review.turning_points.is_empty() { "No turning point\n" } else { "Turning points:\n" };
    review.turning_points.iter().fold(text, |text, turn| text + &explanation(review, turn) + "\n")
}

pub fn to_json(review: &Review, record: &GameRecord) -> serde_json::Value {
    let grid = Grid::new(record.size);
    let position = |number: usize, standing: &Standing| {
        let (color, played) =
            review.course[number].played.map(|(color, point)| (color_name(color), grid.name(point))).unzip();
        json!({ "move": number, "color": color, "played": played, "lead": rounded(standing.lead, 2), "win_probability": rounded(standing.black_wins, 4) })
    };
    let turn = |turn: &TurningPoint| {
        let [before, after] = &turn.change;
        let mut entry = position(turn.number, after);
        entry["lead_before"] = rounded(before.lead, 2).into();
        entry["win_probability_before"] = rounded(before.black_wins, 4).into();
        entry["suggested"] = grid.name(turn.advice.best()).into();
        entry
    };
    json!({
        "positions": review.course.iter().enumerate().map(|(number, moment)| position(number, &moment.standing)).collect::<Vec<_>>(),
        "turning_points": review.turning_points.iter().map(turn).collect::<Vec<_>>(),
    })
}

pub fn to_svg(review: &Review, record: &GameRecord) -> String {
    let panel = |title: &str, range: [f32; 2], value: fn(&Standing) -> f32| {
        let point = |number: usize| [number as f64, value(&review.course[number].standing).into()];
        let series = vec![Series { name: String::new(), points: (0..review.course.len()).map(point).collect() }];
        let marks = review.turning_points.iter().map(|turn| (point(turn.number), turn.number.to_string())).collect();
        Panel { title: title.into(), range: range.map(f64::from), series, marks }
    };
    let widest = widest_lead(review);
    let panels = [
        panel("Black's lead in points", [-widest, widest], |standing| standing.lead),
        panel("Black's win probability in percent", [0.0, 100.0], |standing| 100.0 * standing.black_wins),
    ];
    chart::to_svg(
        &title(record),
        "move, with the turning points marked",
        [0.0, (review.course.len() - 1) as f64],
        &panels,
    )
}

/// The main line, with the standing after each move and a triangle on each suggested move.
pub fn to_sgf(review: &Review, record: &GameRecord, start: &Game) -> String {
    let mut info = GameInfo::clone(&record.info);
    start.describe_terms(&mut info);
    let mut sgf = SgfWriter::new(record.size, &info);
    for (number, steps) in (1..).zip(record.steps.split_inclusive(|step| step.is_move())) {
        sgf.steps(steps);
        let Some(moment) = review.course.get(number) else { break };
        let turn = review.turning_points.iter().find(|turn| turn.number == number);
        let remark = turn.map(|turn| format!("\nTurning point at {}", explanation(review, turn))).unwrap_or_default();
        sgf.property("C", &(summary(moment.standing) + &remark));
        sgf.points("TR", turn.and_then(|turn| coordinates(start.grid(), turn.advice.best())));
    }
    sgf.finish()
}
