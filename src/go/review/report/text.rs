//! A review for the terminal.

use std::fmt::Write;

use super::Report;
use crate::error::printable;
use crate::go::engine::Standing;
use crate::go::review::course::Moment;
use crate::go::review::headline::summary;
use crate::go::review::mistakes::Review;
use crate::go::review::summary::PHASES;
use crate::go::rules::color_name;

const PLOT_COLUMNS: usize = 72;
const PLOT_ROWS: usize = 9;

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

impl Report<'_> {
    pub fn to_text(&self) -> String {
        let (review, widest) = (&self.review, self.widest_lead());
        let mut text = format!(
            "{}\n{}\n\n{}\n{}\n",
            printable(&self.title()),
            printable(&format!("{}, game {}", self.file, self.number)),
            plot(review, "Black's lead in points", [-widest, widest], |standing| standing.lead),
            plot(review, "Black's win probability in percent", [0.0, 100.0], |standing| 100.0 * standing.black_wins)
        );
        review.course.last().into_iter().for_each(|last| text += &format!("At the end: {}\n", summary(last.standing)));
        for side in review.performances() {
            let played = PHASES.iter().zip(side.losses).filter(|(_, loss)| loss.moves > 0);
            let parts: Vec<_> = played.map(|(phase, loss)| format!("{:.1} in the {phase}", loss.points)).collect();
            if !parts.is_empty() {
                let _ = writeln!(text, "Points lost by {}: {}", color_name(side.color()), parts.join(", "));
            }
        }
        text += if review.turning_points.is_empty() { "No turning point is sure\n" } else { "Turning points:\n" };
        review.turning_points.iter().fold(text, |text, turn| text + &self.explanation(turn) + "\n")
    }
}
