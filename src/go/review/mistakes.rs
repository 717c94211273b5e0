//! A review: the course of a game, and its turning points, each with a better move.

use super::course::{Moment, drop_in_lead, judge};
use super::lessons::sure_lessons;
use super::swings::lasting_swings;
use crate::board::Color;
use crate::error::Result;
use crate::go::engine::{Accuracy, Engine, Standing};
use crate::go::rules::{Assumed, Game, Point, game_after};
use crate::record::GameRecord;

/// Mistakes with the same advice are one lesson if they are no more than this many moves apart.
pub(super) const LESSON_SPAN: usize = 10;

/// Which turning points are wanted.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub count: usize,
    /// Whose they are, or `None` for both sides.
    pub side: Option<Color>,
}

impl Scope {
    pub(super) fn covers(self, moment: &Moment) -> bool {
        moment.played.is_some_and(|(color, _)| self.side.is_none_or(|side| side == color))
    }
}

/// One lesson of a game, shown by the worst of its mistakes.
pub struct TurningPoint {
    /// The number of that move.
    pub number: usize,
    /// The numbers of all its mistakes, in order.
    pub moves: Vec<usize>,
    /// The standings before and after.
    pub change: [Standing; 2],
    /// The game before that move.
    pub game: Game,
    /// A better move, and the play that the engine expects after it. It is never empty.
    pub line: Vec<Point>,
    /// That move or line as a phrase.
    pub suggestion: String,
}

impl TurningPoint {
    pub fn points_lost(&self) -> f32 {
        drop_in_lead(self.game.to_move, self.change).max(0.0)
    }
}

pub struct Review {
    pub course: Vec<Moment>,
    /// In the order of play.
    pub turning_points: Vec<TurningPoint>,
    pub scope: Scope,
    accuracy: Accuracy,
}

impl Review {
    /// Reviews a game on rayon's threads, and calls `tick` after each position.
    pub fn new(
        record: &GameRecord,
        assumed: Assumed,
        engine: &dyn Engine,
        scope: Scope,
        tick: &(dyn Fn() -> Result<()> + Sync),
    ) -> Result<Review> {
        let (mut course, accuracy) = (judge(record, assumed, engine, tick)?, engine.accuracy(record.size));
        let after = |number: usize| game_after(record, number, assumed);
        let mut turning_points = match accuracy {
            Accuracy::Fine => sure_lessons(&mut course, scope, engine, &after)?,
            Accuracy::Rough => lasting_swings(&course, scope, engine, &|number| after(number - 1))?,
        };
        turning_points.sort_by_key(|turn| turn.number);
        Ok(Review { course, turning_points, scope, accuracy })
    }

    pub fn turning_point(&self, number: usize) -> Option<&TurningPoint> {
        let found = self.turning_points.binary_search_by_key(&number, |turn| turn.number);
        found.ok().map(|index| &self.turning_points[index])
    }

    /// The fall in the mover's lead over a move, if the engine is precise enough to tell.
    pub fn points_lost(&self, number: usize) -> Option<f32> {
        let ((color, _), before) = (self.course[number].played?, &self.course[number.checked_sub(1)?]);
        let change = [before.standing, self.course[number].after_move()];
        (self.accuracy == Accuracy::Fine).then(|| drop_in_lead(color, change).max(0.0))
    }

    /// Whether a move was the engine's own choice, if it has named one.
    pub fn was_best(&self, number: usize) -> Option<bool> {
        Some(self.course[number].played?.1 == *self.course[number.checked_sub(1)?].line.first()?)
    }
}
