//! An evaluation that is not learned: who is likely to get to the goal first.

use super::Evaluate;
use crate::ewn::rules::{Army, State, distance};

/// The turns that a piece needs for a step, by the faces that move it. It is well below 6 over that number,
/// because pieces gain faces as others are captured.
const TURNS_PER_STEP: [f32; 7] = [0.0, 2.45, 1.73, 1.41, 1.22, 1.1, 1.0];

pub(crate) struct Race;

impl Evaluate for Race {
    fn chance(&self, state: State) -> f32 {
        // The mover is half a turn ahead.
        let (own, other) = (threat(state.own, 0.0), threat(state.other, 0.5));
        own / (own + other)
    }
}

/// A sum over the pieces, in which the fastest count most.
fn threat(army: Army, delay: f32) -> f32 {
    let alive = army.alive();
    let turns = |(piece, spot)| f32::from(distance(spot)) * TURNS_PER_STEP[usize::from(alive.share(piece))] + delay;
    army.pieces().map(turns).map(|turns| 1.0 / (turns * turns * turns * turns)).sum()
}
