//! Checks a table's values with code that is independent of the code that built it.

use std::collections::HashMap;

use rayon::prelude::*;

use super::layout::CERTAIN;
use super::table::Tablebase;
use crate::error::{Error, Result};
use crate::ewn::rules::reference::Game;
use crate::ewn::rules::{Position, Side, State};
use crate::random::Random;

/// Half a unit of rounding for each move of the longest game.
const TOLERANCE: f64 = 2e-8;
/// The reference solver takes too long if more placements than this can follow.
const MAX_PLACEMENTS: f64 = 20_000.0;

impl Tablebase {
    /// For each position that is solved, this many are checked against the values of their successors.
    pub const SUCCESSOR_CHECKS_PER_SOLVE: u64 = 1000;

    /// Compares random positions with the reference solver, and many more with the values of their successors. Returns
    /// the largest difference.
    pub fn check(&self, positions: u64, seed: u64) -> Result<f64> {
        let counts = self.extent().counts();
        let round = |index: u64| {
            let mut random = Random::stream(seed, index);
            let counts = counts[index as usize % counts.len()];
            let mut states = std::iter::repeat_with(|| State::random_position(counts, &mut random));
            let small = states.find(|state| state.reachable_placements() <= MAX_PLACEMENTS);
            let solved = small.map(|state| {
                (state, Game::new(&Position::from_state(state, Side::Red), Side::Red).value(&mut HashMap::new()))
            });
            let stepped = states
                .take(Self::SUCCESSOR_CHECKS_PER_SOLVE as usize)
                .map(|state| (state, self.value_from_successors(state)));
            largest(solved.into_iter().chain(stepped).map(|(state, expected)| self.difference(state, expected)))
        };
        largest((0..positions).into_par_iter().map(round).collect::<Vec<_>>().into_iter())
    }

    fn win_probability(&self, state: State) -> f64 {
        if state.is_lost() { 0.0 } else { self.probe(state).map_or(f64::NAN, f64::from) / f64::from(CERTAIN) }
    }

    fn value_from_successors(&self, state: State) -> f64 {
        let best =
            |face| state.steps_for(face).map(|step| 1.0 - self.win_probability(state.after(step))).fold(0.0, f64::max);
        (0..6).map(best).sum::<f64>() / 6.0
    }

    fn difference(&self, state: State, expected: f64) -> Result<f64> {
        let found = self.win_probability(state);
        Some((found - expected).abs()).filter(|difference| *difference <= TOLERANCE).ok_or_else(|| {
            let position = Position::from_state(state, Side::Red);
            Error::data(format!("the table gives {found}, not {expected}, for {position} with Red to move"))
        })
    }
}

fn largest(mut differences: impl Iterator<Item = Result<f64>>) -> Result<f64> {
    differences.try_fold(0.0, |largest, difference| Ok(difference?.max(largest)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_agree_with_the_reference_solver() {
        for extent in ["2v2", "3v1"] {
            let table = Tablebase::build(extent.parse().unwrap(), &|_| ()).unwrap();
            assert!(table.check(60, 1).unwrap() < 1e-8);
        }
    }
}
