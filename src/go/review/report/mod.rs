//! Shows a review as text, tables, a chart, a web page, or a record with comments.

mod chart;
mod page;
mod sgf;
mod table;
mod text;

use super::headline::summary;
use super::mistakes::{Review, TurningPoint};
use crate::board::Color;
use crate::go::rules::{Grid, PASS, color_name, rounded};
use crate::record::{Field, GameRecord};
pub use sgf::holds_one_review;

const PHASES: [&str; 3] = ["opening", "middle game", "endgame"];
/// The first two phases end after so many moves for each point of the board: moves 50 and 150 on 19x19.
const PHASE_ENDS: [f32; 2] = [50.0 / 361.0, 150.0 / 361.0];

/// A review with the game that it is of.
pub struct Report<'a> {
    pub review: Review,
    pub record: &'a GameRecord,
    /// The file, and the game's number in it.
    pub place: String,
    /// The komi that was taken, if neither the record nor the user gave one.
    pub guessed_komi: Option<f32>,
}

/// The moves of one player in one phase, and the points that they lost.
#[derive(Clone, Copy, Default)]
struct PhaseLoss {
    moves: usize,
    points: f32,
}

impl Report<'_> {
    fn grid(&self) -> Grid {
        Grid::new(self.record.size)
    }

    fn title(&self) -> String {
        let info = &self.record.info;
        let [black, white] = [Field::BlackPlayer, Field::WhitePlayer].map(|field| info.text(field).unwrap_or("?"));
        let result = info.text(Field::Result).map(|result| format!(", {result}")).unwrap_or_default();
        let komi = self.guessed_komi.map(|komi| format!(", komi {komi} assumed")).unwrap_or_default();
        format!("{black} (Black) against {white} (White){result}{komi}")
    }

    fn explanation(&self, turn: &TurningPoint) -> String {
        let played = self.review.course[turn.number].played.map_or(PASS, |(_, point)| point);
        let ([before, after], lost) = (turn.change.map(summary), rounded(turn.points_lost(), 1));
        let (number, side, name) = (turn.number, color_name(turn.game.to_move), self.grid().name(played));
        let suggestion = &turn.suggestion;
        format!("move {number}, {side} {name}: loses {lost:.1}, from {before} to {after}\n  suggested: {suggestion}")
    }

    /// A round number of points that no lead exceeds.
    fn widest_lead(&self) -> f32 {
        let widest = self.review.course.iter().map(|moment| moment.standing.lead.abs()).fold(1.0, f32::max);
        (widest / 10.0).ceil() * 10.0
    }

    /// The index into [`PHASES`] of move `number`.
    fn phase(&self, number: usize) -> usize {
        PHASE_ENDS.iter().filter(|&end| number as f32 > (end * self.record.size.points() as f32).round()).count()
    }

    /// Each colour's loss in each phase, if the engine measures single moves.
    fn losses(&self) -> Option<[(Color, [PhaseLoss; 3]); 2]> {
        let mut losses = [Color::Black, Color::White].map(|color| (color, [PhaseLoss::default(); 3]));
        for (number, moment) in self.review.course.iter().enumerate().skip(1) {
            let loss = &mut losses[moment.played?.0 as usize].1[self.phase(number)];
            *loss = PhaseLoss { moves: loss.moves + 1, points: loss.points + moment.points_lost? };
        }
        (self.review.course.len() > 1).then_some(losses)
    }
}
