//! Judges every position of a game, and measures what each move lost.

use rayon::prelude::*;

use crate::board::{Board, Color};
use crate::error::Result;
use crate::go::engine::{Assessment, Engine, Purpose, Standing};
use crate::go::rules::{Assumed, Game, Point, Replay, sign};
use crate::record::GameRecord;

/// The positions that one thread judges in a row.
const POSITIONS_PER_TASK: usize = 16;

/// A move and the position after it, with any setup that follows. The first moment of a game has no move.
#[derive(Clone)]
pub struct Moment {
    pub played: Option<(Color, Point)>,
    pub standing: Standing,
    /// The standing just after the move, if a setup or a second move of the same side follows it.
    pub before_setup: Option<Standing>,
    /// The move that a search would play next.
    pub best: Option<Point>,
    /// What the move cost its player. Only a precise engine tells.
    pub points_lost: Option<f32>,
    pub board: Board,
    /// Row by row, from 0 for White to 8 for Black.
    pub ownership: Vec<u8>,
}

impl Moment {
    fn new(game: &Game, played: Option<(Color, Point)>, assessment: &Assessment) -> Moment {
        let step = |point: Point| (4.0 * (assessment.ownership[point] + 1.0)).round() as u8;
        Moment {
            played,
            standing: assessment.standing,
            before_setup: None,
            best: assessment.line.first().copied(),
            points_lost: None,
            board: game.board(),
            ownership: game.grid().points().map(step).collect(),
        }
    }

    /// The standing that the move itself led to.
    pub fn after_move(&self) -> Standing {
        self.before_setup.unwrap_or(self.standing)
    }
}

/// The points that `color` has lost between two standings. A gain is negative.
pub fn drop_in_lead(color: Color, [before, after]: [Standing; 2]) -> f32 {
    sign(color) * (before.lead - after.lead)
}

/// Returns the game after one more move of a record, and before any setup that follows it.
pub fn after_move(game: &Game, (color, point): (Color, Point)) -> Game {
    let mut after = game.clone();
    after.play_recorded(point, color);
    after
}

/// Judges all positions on rayon's threads, and calls `tick` after each.
pub fn judge(
    record: &GameRecord,
    assumed: Assumed,
    engine: &dyn Engine,
    tick: &(dyn Fn() + Sync),
) -> Result<Vec<Moment>> {
    let positions = record.move_count() + 1;
    let judge_from = |first: usize| {
        let (mut engine, mut replay) = (engine.fork(), Replay::new(record, assumed));
        (first..positions.min(first + POSITIONS_PER_TASK)).map(move |number| {
            replay.go_to(number.saturating_sub(1));
            let played = replay.next_move().filter(|_| number > 0);
            let plain = played.map(|played| after_move(&replay.game, played));
            replay.go_to(number);
            let mut moment = Moment::new(&replay.game, played, &engine.assess(&replay.game, Purpose::Review)?);
            let state = |game: &Game| (game.position.hash(), game.to_move);
            if let Some(plain) = plain.filter(|plain| state(plain) != state(&replay.game)) {
                moment.before_setup = Some(engine.assess(&plain, Purpose::Review)?.standing);
            }
            tick();
            Ok(moment)
        })
    };
    (0..positions).into_par_iter().step_by(POSITIONS_PER_TASK).flat_map_iter(judge_from).collect()
}
