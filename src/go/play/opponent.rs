//! What an engine adds to its advice when it plays a game itself, in the terminal or over GTP.

use super::handicap::HandicapPlay;
use super::resign::Resignation;
use super::strength::Strength;
use crate::error::Result;
use crate::go::engine::{Advice, Engine, MoveRequest};
use crate::go::rules::Game;
use crate::random::Random;

pub struct Opponent {
    pub resignation: Resignation,
    /// Without one, the engine plays its best move.
    pub strength: Option<Strength>,
    pub random: Random,
    handicap_play: HandicapPlay,
}

impl Opponent {
    /// It resigns under the win probability `resign_below`, or the engine's default.
    pub fn new(resign_below: Option<f32>, strength: Option<Strength>, seed: u64) -> Opponent {
        let (resignation, random) = (Resignation::new(resign_below), Random::new(seed));
        Opponent { resignation, strength, random, handicap_play: HandicapPlay::default() }
    }

    /// Returns advice whose first move is the one to play. Without a `black_advantage`, the handicap sets one.
    pub fn choose(
        &mut self,
        engine: &mut dyn Engine,
        game: &Game,
        mut request: MoveRequest,
        black_advantage: Option<f32>,
    ) -> Result<Advice> {
        request.options.stance.black_advantage = black_advantage.unwrap_or(self.handicap_play.black_advantage(game));
        self.strength.inspect(|strength| strength.widen(&mut request));
        let mut advice = engine.advise(game, request)?;
        self.handicap_play.note(game, advice.standing);
        self.strength.inspect(|strength| strength.draw(game, &mut advice, &mut self.random));
        Ok(advice)
    }
}
