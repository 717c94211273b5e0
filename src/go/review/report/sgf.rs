//! A review as additions to the record itself.

use std::path::Path;

use super::Report;
use crate::formats::sgf::GameTree;
use crate::go::bulk::load_game;
use crate::go::review::headline::summary;
use crate::go::rules::{coordinates, rounded};
use crate::input::Input;
use crate::record::{GameRecord, Step};

impl Report<'_> {
    /// Adds the standing to each move's comment, and a triangle and a variation for each suggestion.
    pub fn to_sgf(&self, mut tree: GameTree) -> String {
        for (number, moment) in self.review.course.iter().enumerate().skip(1) {
            let lost =
                self.review.points_lost(number).map(|points| format!("; points lost: {:.1}", rounded(points, 1)));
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
        tree.to_sgf(self.record)
    }
}

/// Whether the file at `path` holds a record that [`Report::to_sgf`] wrote, and no other.
pub fn holds_one_review(path: &Path) -> bool {
    let game = |case| load_game(Input::path(path), case, &|_, _: &_| {}).map(|game| game.record);
    let is_review = |record: &GameRecord| {
        let last_comment = GameTree::of(record).map(|tree| tree.comment(record.move_count())).unwrap_or_default();
        // The second is in the reviews that the first release wrote.
        [", Black's chance ", ", Black wins "].iter().any(|words| last_comment.contains(words))
    };
    game(1).is_ok_and(|record| is_review(&record)) && game(2).is_err()
}
