//! Static evaluation: the interface, and a formula that needs no training.

use crate::ewn::rules::{Army, State, Step, distance};

/// A static evaluation function.
pub(crate) trait Evaluate: Send + Sync {
    /// Estimates the mover's win probability before the roll, in an unfinished position.
    fn win_probability(&self, state: State) -> f32;

    /// Estimates the mover's win probability after a move.
    #[inline]
    fn win_probability_after(&self, state: State, step: Step) -> f32 {
        let next = state.after(step);
        if next.is_lost() { 1.0 } else { 1.0 - self.win_probability(next) }
    }
}

/// The turns that a piece needs for one step, indexed by the number of faces that move it. This is well below 6 divided
/// by that number, because a piece gains faces as others are captured.
const TURNS_PER_STEP: [f32; 7] = [0.0, 2.45, 1.73, 1.41, 1.22, 1.1, 1.0];
/// The turns by which the side that is not to move lags behind.
const WAITING_DELAY: f32 = 0.5;

/// Estimates who will reach the goal first, ignoring captures.
pub(crate) struct RaceHeuristic;

impl Evaluate for RaceHeuristic {
    fn win_probability(&self, state: State) -> f32 {
        let (own, other) = (speed(state.own, 0.0), speed(state.other, WAITING_DELAY));
        own / (own + other)
    }
}

/// Sums the inverse fourth power of the turns that each piece needs to the goal, so the fastest pieces count most.
fn speed(army: Army, delay: f32) -> f32 {
    let alive = army.alive();
    let turns =
        |(piece, spot)| f32::from(distance(spot)) * TURNS_PER_STEP[usize::from(alive.face_count(piece))] + delay;
    army.pieces().map(turns).map(|turns| 1.0 / (turns * turns * turns * turns)).sum()
}
