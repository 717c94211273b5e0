//! The engine's parts, against plain oracles and known positions.

mod fitting;
mod judging;
mod reading;
mod rules;
mod shapes;

use super::Params;
use super::game::Game;
use super::grid::Point;
use super::playout::Playout;
use super::position::Position;
use crate::board::{Board, Color, Size};
use crate::contest::Random;

/// Rows of `X`, `O` and `.`, with spaces between the rows.
fn board(diagram: &str) -> Board {
    let rows: Vec<&str> = diagram.split_whitespace().collect();
    let mut board = Board::new(Size::new(rows[0].len(), rows.len()).unwrap());
    for (row, text) in rows.iter().enumerate() {
        for (column, mark) in text.chars().enumerate() {
            board.set(
                column,
                row,
                [('X', Color::Black), ('O', Color::White)].iter().find(|pair| pair.0 == mark).map(|pair| pair.1),
            );
        }
    }
    board
}

fn game(diagram: &str, to_move: Color) -> Game {
    Game::from_board(&board(diagram), to_move, 0.5)
}

fn at(position: &Position, name: &str) -> Point {
    position.grid.parse(name).unwrap()
}

/// The first `moves` of a game that the reflexes play.
fn reflex_game(size: Size, moves: usize, seed: u64) -> Game {
    let (mut game, mut all) = (Game::new(size, 6.5), Vec::new());
    let mut playout = Playout::new(&game.position, Color::Black, [0; 2]);
    playout.finish(&Params::default().reflexes, &mut Random::new(seed), |point, color| all.push((point, color)));
    all.into_iter().take(moves).for_each(|(point, color)| game.force(point, color));
    game
}
