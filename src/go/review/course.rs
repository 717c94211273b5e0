//! Judges every position of a game.

use rayon::prelude::*;

use crate::board::{Board, Color};
use crate::error::Result;
use crate::go::engine::{Engine, Purpose, Standing};
use crate::go::rules::{Assumed, Game, Grid, Point, Replay, sign};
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
    pub to_move: Color,
    /// The play that a search expects next, and the first moves that it likes best.
    pub line: Vec<Point>,
    pub best_moves: Vec<Point>,
    pub(super) policy: Vec<Option<f32>>,
    pub board: Board,
    /// Row by row, from 0 for White to 8 for Black.
    pub ownership: Vec<u8>,
}

impl Moment {
    /// Judges `game`, which arose from the `earlier` one when a move was `played`.
    pub fn judge(
        engine: &mut dyn Engine,
        purpose: Purpose,
        earlier: &Game,
        played: Option<(Color, Point)>,
        game: &Game,
    ) -> Result<Moment> {
        let state = |game: &Game| (game.position.hash(), game.to_move);
        let plain = played.map(|played| after_move(earlier, played)).filter(|plain| state(plain) != state(game));
        let assessment = engine.assess(game, purpose)?;
        let step = |point: Point| (4.0 * (assessment.ownership[point] + 1.0)).round() as u8;
        Ok(Moment {
            played,
            standing: assessment.standing,
            before_setup: plain.map(|plain| engine.assess(&plain, purpose)).transpose()?.map(|it| it.standing),
            to_move: game.to_move,
            board: game.board(),
            ownership: game.grid().points().map(step).collect(),
            line: assessment.line,
            best_moves: assessment.best_moves,
            policy: assessment.policy,
        })
    }

    #[cfg(test)]
    pub fn blank() -> Moment {
        Moment {
            played: None,
            standing: Standing { lead: 0.0, black_wins: 0.5 },
            before_setup: None,
            to_move: Color::Black,
            line: Vec::new(),
            best_moves: Vec::new(),
            policy: Vec::new(),
            board: Board::new(crate::board::Size::STANDARD),
            ownership: Vec::new(),
        }
    }

    /// The network's probability of a next move.
    pub fn prior(&self, point: Point) -> f32 {
        let size = self.board.size();
        let index =
            point.placed().map(|point| Grid::new(size).place(point)).map(|(column, row)| row * size.width() + column);
        self.policy.get(index.unwrap_or(size.points())).copied().flatten().unwrap_or(0.0)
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
    tick: &(dyn Fn() -> Result<()> + Sync),
) -> Result<Vec<Moment>> {
    let positions = record.move_count() + 1;
    let judge_from = |first: usize| {
        let (mut engine, mut replay) = (engine.fork(), Replay::new(record, assumed));
        (first..positions.min(first + POSITIONS_PER_TASK)).map(move |number| {
            replay.go_to(number.saturating_sub(1));
            let played = replay.next_move().filter(|_| number > 0);
            let earlier = replay.game.clone();
            replay.go_to(number);
            let moment = Moment::judge(&mut *engine, Purpose::Review, &earlier, played, &replay.game)?;
            tick().map(|()| moment)
        })
    };
    (0..positions).into_par_iter().step_by(POSITIONS_PER_TASK).flat_map_iter(judge_from).collect()
}
