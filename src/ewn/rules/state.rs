//! A position as the side to move sees it.

use super::army::{Army, GOAL, Step, opposite};
use super::dice::Pieces;
use crate::random::Random;

/// A position before the roll. Its methods do not check that moves are legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub own: Army,
    pub other: Army,
}

impl State {
    /// Returns a random unfinished position in which the mover and its opponent have `counts` pieces.
    pub fn random_position(counts: [usize; 2], random: &mut Random) -> State {
        loop {
            let mut spots: [u8; 25] = std::array::from_fn(|index| index as u8 + 1);
            random.shuffle(&mut spots);
            let [own, other] = [0, 1].map(|side| {
                let mut pieces = [0, 1, 2, 3, 4, 5];
                random.shuffle(&mut pieces);
                let spots = spots[6 * side..].iter().map(|&spot| if side == 0 { spot } else { opposite(spot) });
                let placed = pieces.into_iter().zip(spots).take(counts[side]);
                placed.fold(Army::default(), |army, (piece, spot)| army.with(piece, spot))
            });
            if !own.holds(GOAL) && !other.holds(GOAL) {
                return State { own, other };
            }
        }
    }

    /// The position after a move, as the opponent sees it.
    #[inline]
    pub fn after(self, step: Step) -> State {
        State { own: self.other.cleared(opposite(step.to)), other: self.own.after(step) }
    }

    /// Whether the last move won the game.
    #[inline]
    pub fn is_lost(self) -> bool {
        self.own.is_empty() | self.other.holds(GOAL)
    }

    /// The moves for any roll.
    #[inline]
    pub fn steps(self) -> impl Iterator<Item = Step> {
        self.steps_of(self.own.alive())
    }

    /// The moves for one face of the die, from 0.
    #[inline]
    pub fn steps_for(self, face: usize) -> impl Iterator<Item = Step> {
        let [low, high] = self.own.alive().movable_by(face);
        self.steps_of(Pieces::from_bits(1 << low | 1 << high))
    }

    #[inline]
    fn steps_of(self, pieces: Pieces) -> impl Iterator<Item = Step> {
        pieces.iter().flat_map(move |piece| self.own.steps_of(piece))
    }

    /// Returns the move with the highest value among those that a face allows. The first wins a tie.
    pub fn best_step<T: PartialOrd>(self, face: usize, mut value: impl FnMut(Step) -> T) -> Step {
        let valued = self.steps_for(face).map(|step| (step, value(step)));
        valued.reduce(|best, next| if next.1 > best.1 { next } else { best }).map_or_else(Step::default, |best| best.0)
    }

    /// Returns a 60-bit key for the transposition table. Positions share it only if their canonical numberings are
    /// equal.
    #[inline]
    pub fn key(self) -> u64 {
        self.own.renumbered().packed() << 30 | self.other.renumbered().packed()
    }

    /// Returns an upper bound on the number of piece placements that can follow this one.
    pub fn reachable_placements(self) -> f64 {
        self.own.reachable_placements() * self.other.reachable_placements()
    }

    /// Counts the sequences of `depth` rolls and moves.
    pub fn perft(self, depth: u32) -> u64 {
        if depth == 0 || self.is_lost() {
            return u64::from(depth == 0);
        }
        let alive = self.own.alive();
        self.steps().map(|step| u64::from(alive.face_count(step.piece)) * self.after(step).perft(depth - 1)).sum()
    }
}

#[cfg(test)]
impl State {
    pub fn parse(position: &str) -> State {
        position.parse::<super::Position>().unwrap().state(super::Side::Red)
    }
}
