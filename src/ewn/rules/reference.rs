//! A slow, simple implementation of the rules and of a solver, against which the fast ones are checked.

use std::collections::HashMap;

use super::{Position, Side};

/// A file and a rank.
pub(crate) type Point = [i8; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Game {
    /// Red's pieces, then Blue's.
    pub pieces: [[Option<Point>; 6]; 2],
    pub mover: usize,
}

impl Game {
    pub fn new(position: &Position, to_move: Side) -> Game {
        let point = |side, number| position.square(side, number).map(|at| [at.file() as i8, at.rank() as i8]);
        let pieces = Side::BOTH.map(|side| [1, 2, 3, 4, 5, 6].map(|number| point(side, number)));
        Game { pieces, mover: to_move as usize }
    }

    pub fn winner(&self) -> Option<usize> {
        let goals = [[4, 0], [0, 4]];
        (0..2).find(|&side| self.pieces[side].contains(&Some(goals[side])) || self.pieces[1 - side] == [None; 6])
    }

    /// Returns the positions that can follow a roll. Faces count from 0.
    pub fn successors(&self, face: usize) -> Vec<Game> {
        let own = self.pieces[self.mover];
        let below = (0..=face).rev().find(|&piece| own[piece].is_some());
        let above = (face..6).find(|&piece| own[piece].is_some()).filter(|&piece| Some(piece) != below);
        let forward = if self.mover == 0 { 1 } else { -1 };
        let mut games = Vec::new();
        for piece in below.into_iter().chain(above) {
            for [right, down] in [[1, 0], [0, 1], [1, 1]] {
                let to = own[piece].map(|[file, rank]| [file + forward * right, rank - forward * down]);
                if to.iter().flatten().all(|coordinate| (0..5).contains(coordinate)) {
                    let mut pieces = self.pieces.map(|side| side.map(|point| if point == to { None } else { point }));
                    pieces[self.mover][piece] = to;
                    games.push(Game { pieces, mover: 1 - self.mover });
                }
            }
        }
        games
    }

    /// Returns the mover's win probability under best play. `known` caches the positions that are solved already.
    pub fn value(&self, known: &mut HashMap<Game, f64>) -> f64 {
        if let Some(winner) = self.winner() {
            return f64::from(winner == self.mover);
        }
        if let Some(&value) = known.get(self) {
            return value;
        }
        let best = |face| self.successors(face).iter().map(|next| 1.0 - next.value(known)).fold(0.0, f64::max);
        let value = (0..6).map(best).sum::<f64>() / 6.0;
        known.insert(*self, value);
        value
    }
}
