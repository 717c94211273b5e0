//! A review as additions to the record itself.

use super::Report;
use crate::formats::sgf::GameTree;
use crate::go::review::headline::summary;
use crate::go::rules::{Game, coordinates, rounded};
use crate::record::{GameInfo, Step};

impl Report<'_> {
    /// Adds the standing to each move's comment, and a triangle and a variation for each suggestion.
    pub fn to_sgf(&self, mut tree: GameTree, start: &Game) -> String {
        for (number, moment) in self.review.course.iter().enumerate().skip(1) {
            let lost = moment.points_lost.map(|points| format!("; points lost: {:.1}", rounded(points, 1)));
            let mut comment = summary(moment.standing) + &lost.unwrap_or_default();
            if let Some(turn) = self.review.turning_point(number) {
                comment += &format!("\nTurning point at {}", self.explanation(turn));
                let colors = [turn.game.to_move, turn.game.to_move.opposite()].into_iter().cycle();
                let step = |(color, &point)| match coordinates(self.grid(), point) {
                    Some(place) => Step::Move(color, place),
                    None => Step::Pass(color),
                };
                tree.add_variation(number, &colors.zip(&turn.line).map(step).collect::<Vec<_>>(), "Suggested");
                coordinates(self.grid(), turn.line[0]).into_iter().for_each(|point| tree.add_triangle(number, point));
            }
            tree.add_comment(number, &comment);
        }
        let mut info = GameInfo::clone(&self.record.info);
        start.describe_terms(&mut info);
        tree.to_sgf(self.record, &info)
    }
}
