//! Checks the engine's parts against simple oracles and known positions.

mod fitting;
mod judging;

mod shapes;

use super::Params;
use super::playout::Playout;
use crate::board::{Board, Color, Size};
use crate::go::rules::tests::{at, board, game};
use crate::go::rules::{Game, Position};
use crate::random::Random;

/// Returns the first `moves` moves of a playout from an empty board.
fn playout_game(size: Size, moves: usize, seed: u64) -> Game {
    let (mut game, mut all) = (Game::new(size, 6.5), Vec::new());
    let mut playout = Playout::new(&game.position, Color::Black, [None; 2]);
    playout.finish(&Params::default().rollout_policy, &mut Random::new(seed), |point, color| all.push((point, color)));
    all.into_iter().take(moves).for_each(|(point, color)| game.force(point, color));
    game
}
