//! Makes the networks from a seed, by self-play.
//!
//! Games are played in parallel, each from a random stream of its own and with the weights held still. One thread
//! then learns from them in order. So the number of threads does not change the result.

#[cfg(feature = "ewn-train")]
mod cnn;
mod self_play;

#[cfg(feature = "ewn-train")]
pub(crate) use cnn::cnn;
use self_play::{Round, Sample};

use super::networks::{Dense, Ntuple};
use super::rules::State;
use crate::contest::Random;

#[derive(Clone, Copy)]
pub(crate) struct Recipe {
    pub games: u64,
    pub seed: u64,
}

/// A trained network, with the root mean square of its errors over the last twentieth of its training.
pub(crate) struct Trained<N> {
    pub network: N,
    pub error: f64,
}

#[derive(Default)]
struct LateErrors {
    squares: f64,
    count: usize,
}

impl LateErrors {
    fn add(&mut self, round: &Round, squares: f32, count: usize) {
        if round.is_late {
            self.squares += f64::from(squares);
            self.count += count;
        }
    }

    fn of<N>(self, network: N) -> Trained<N> {
        Trained { network, error: (self.squares / self.count.max(1) as f64).sqrt() }
    }
}

/// Learns each position's value one roll and move ahead. `advance` hears of games as they are done.
pub(crate) fn dense(recipe: Recipe, advance: &dyn Fn(u64)) -> Trained<Dense> {
    let untrained = Dense::untrained(&mut Random::new(recipe.seed));
    let play = |network: &Dense, random: &mut Random| {
        let positions = self_play::looking_ahead(network, random);
        positions.iter().map(|seen| Sample { state: seen.state, target: seen.chance }).collect()
    };
    descend(untrained, recipe, 0.02, play, Dense::learn, advance)
}

/// Monte-Carlo learning: each position's target is how its game ended.
pub(crate) fn ntuple(recipe: Recipe, advance: &dyn Fn(u64)) -> Trained<Ntuple> {
    descend(Ntuple::untrained(), recipe, 0.005, self_play::to_outcome, Ntuple::learn, advance)
}

fn descend<N: Sync>(
    mut network: N,
    recipe: Recipe,
    first_rate: f32,
    play: impl Fn(&N, &mut Random) -> Vec<Sample> + Sync,
    learn: impl Fn(&mut N, State, f32, f32) -> f32,
    advance: &dyn Fn(u64),
) -> Trained<N> {
    let mut errors = LateErrors::default();
    for round in Round::all(recipe) {
        let (samples, rate) = (round.play(|random| play(&network, random)), first_rate * round.remaining);
        let squares = samples.iter().map(|sample| learn(&mut network, sample.state, sample.target, rate).powi(2)).sum();
        errors.add(&round, squares, samples.len());
        advance(round.games());
    }
    errors.of(network)
}
