//! Trains the dense and the n-tuple network by stochastic gradient descent.

use super::schedule::{FinalError, Round, Trained, TrainingPlan};
use super::self_play::{self, Sample};
use crate::ewn::networks::{Dense, Ntuple};
use crate::ewn::rules::State;
use crate::random::Random;

// Both learning rates fall linearly to 0 over the training.
const DENSE_LEARNING_RATE: f32 = 0.02;
const NTUPLE_LEARNING_RATE: f32 = 0.005;

/// Trains the dense network towards its own values one roll and move ahead. `on_progress` is called with the number of
/// games just played.
pub fn dense(plan: TrainingPlan, on_progress: &dyn Fn(u64)) -> Trained<Dense> {
    let untrained = Dense::untrained(&mut Random::new(plan.seed));
    let play = |network: &Dense, random: &mut Random| {
        let positions = self_play::with_lookahead_targets(network, random);
        positions.iter().map(|evaluated| Sample { state: evaluated.state, target: evaluated.win_probability }).collect()
    };
    descend(untrained, plan, DENSE_LEARNING_RATE, play, Dense::learn, on_progress)
}

/// Trains the n-tuple network by Monte-Carlo learning: each position's target is the outcome of its game.
pub fn ntuple(plan: TrainingPlan, on_progress: &dyn Fn(u64)) -> Trained<Ntuple> {
    descend(
        Ntuple::untrained(),
        plan,
        NTUPLE_LEARNING_RATE,
        self_play::with_outcome_targets,
        Ntuple::learn,
        on_progress,
    )
}

fn descend<N: Sync>(
    mut network: N,
    plan: TrainingPlan,
    initial_rate: f32,
    play: impl Fn(&N, &mut Random) -> Vec<Sample> + Sync,
    learn: impl Fn(&mut N, State, f32, f32) -> f32,
    on_progress: &dyn Fn(u64),
) -> Trained<N> {
    let mut errors = FinalError::default();
    for round in Round::all(plan) {
        let (samples, rate) = (round.play(|random| play(&network, random)), initial_rate * round.remaining);
        let squares = samples.iter().map(|sample| learn(&mut network, sample.state, sample.target, rate).powi(2)).sum();
        errors.add(&round, squares, samples.len());
        on_progress(round.games());
    }
    errors.finish(network)
}
