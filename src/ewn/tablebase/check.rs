//! Checks a table's values by means that share nothing with its building.

use std::collections::HashMap;

use rayon::prelude::*;

use super::{CERTAIN, Tablebase};
use crate::contest::Random;
use crate::error::{Error, Result};
use crate::ewn::rules::plain::Game;
use crate::ewn::rules::{Position, Side, State};

/// Half a unit of rounding for each move of the longest game.
const TOLERANCE: f64 = 2e-8;
/// The plain solver takes too long beyond this.
const MAX_REACH: f64 = 20_000.0;

impl Tablebase {
    /// The positions that are checked against their successors, for each that is solved.
    pub const STEPS_PER_SOLVE: u64 = 1000;

    /// Compares seeded positions with the plain solver, and many more with the values one move on.
    /// Gives the largest difference.
    pub fn check(&self, positions: u64, seed: u64) -> Result<f64> {
        let counts = self.extent.counts();
        let round = |index: u64| {
            let mut random = Random::stream(seed, index);
            let counts = counts[index as usize % counts.len()];
            let mut states = std::iter::repeat_with(|| State::scattered(counts, &mut random));
            let small = states.find(|state| state.reach() <= MAX_REACH);
            let solved = small
                .map(|state| (state, Game::new(&Position::of(state, Side::Red), Side::Red).value(&mut HashMap::new())));
            let stepped = states.take(Self::STEPS_PER_SOLVE as usize).map(|state| (state, self.one_move_on(state)));
            largest(solved.into_iter().chain(stepped).map(|(state, expected)| self.difference(state, expected)))
        };
        largest((0..positions).into_par_iter().map(round).collect::<Vec<_>>().into_iter())
    }

    fn chance(&self, state: State) -> f64 {
        if state.is_lost() { 0.0 } else { self.probe(state).map_or(f64::NAN, f64::from) / f64::from(CERTAIN) }
    }

    fn one_move_on(&self, state: State) -> f64 {
        let best = |face| state.steps_for(face).map(|step| 1.0 - self.chance(state.after(step))).fold(0.0, f64::max);
        (0..6).map(best).sum::<f64>() / 6.0
    }

    fn difference(&self, state: State, expected: f64) -> Result<f64> {
        let found = self.chance(state);
        Some((found - expected).abs()).filter(|difference| *difference <= TOLERANCE).ok_or_else(|| {
            let position = Position::of(state, Side::Red);
            Error::data(format!("the table gives {found}, not {expected}, for {position} with Red to move"))
        })
    }
}

fn largest(mut differences: impl Iterator<Item = Result<f64>>) -> Result<f64> {
    differences.try_fold(0.0, |largest, difference| Ok(difference?.max(largest)))
}
