//! The engine's parts, against plain oracles and known positions.

mod fitting;
mod judging;
mod reading;

mod shapes;

use super::Params;
use super::playout::Playout;
use crate::board::{Board, Color, Size};
use crate::contest::Random;
use crate::go::rules::tests::{at, board, game};
use crate::go::rules::{Game, Position};

/// The first `moves` of a game that the reflexes play.
fn reflex_game(size: Size, moves: usize, seed: u64) -> Game {
    let (mut game, mut all) = (Game::new(size, 6.5), Vec::new());
    let mut playout = Playout::new(&game.position, Color::Black, [None; 2]);
    playout.finish(&Params::default().reflexes, &mut Random::new(seed), |point, color| all.push((point, color)));
    all.into_iter().take(moves).for_each(|(point, color)| game.force(point, color));
    game
}
