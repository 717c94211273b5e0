//! One training row: a position with what a network should say of it.

use super::{POINTS, padded};
use crate::error::Result;
use crate::go::network::{Features, FinalPass, Symmetry};
use crate::go::rules::Game;

/// A result or an estimate of it, from the side of the mover.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Value {
    /// A draw counts as half.
    pub win: f32,
    pub score: f32,
}

impl Value {
    pub fn for_opponent(self) -> Value {
        Value { win: 1.0 - self.win, score: -self.score }
    }

    /// Moves by `share` of the way to `other`.
    pub fn towards(self, other: Value, share: f32) -> Value {
        let mix = |from: f32, to: f32| from + share * (to - from);
        Value { win: mix(self.win, other.win), score: mix(self.score, other.score) }
    }
}

/// All targets are from the side of the mover, and points are numbered `row * width + column`.
pub struct Row {
    pub features: Features,
    /// A weight for each point, and then for a pass.
    pub policy: Vec<i16>,
    /// The final result; three averages of later estimates, from far-sighted to short-sighted; the present estimate.
    pub values: [Value; 5],
    /// It is zero where the final score is known.
    pub score_stdev: f32,
    pub lead: f32,
    /// From -1 for the opponent to 1 for the mover.
    pub ownership: Vec<f32>,
    /// The same for all rows of a game.
    pub game_hash: u128,
    pub moves_played: usize,
    pub visits: u32,
}

impl Row {
    /// Returns the present position of `game` with empty targets.
    pub fn of(game: &Game, game_hash: u128) -> Result<Row> {
        Ok(Row {
            features: Features::encode(game, Symmetry::ALL[0], FinalPass::AsRuled)?,
            policy: vec![0; game.grid().size.points() + 1],
            values: Default::default(),
            score_stdev: 0.0,
            lead: 0.0,
            ownership: Vec::new(),
            game_hash,
            moves_played: game.moves.len(),
            visits: 1,
        })
    }

    /// The place of each point, and then that of a pass.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        let size = self.features.size();
        (0..size.points()).map(move |point| padded(point, size)).chain([POINTS])
    }
}
