//! Learns a pattern library, and then fits the weights of a move's values to go with it.

use super::choice::Player;
use super::lessons::TrainingSample;
use crate::error::{Error, Result};
use crate::go::classic::analyst::Analyst;
use crate::go::classic::fit::species;
use crate::go::classic::library::{Library, PHASES, WEIGHTS, Weights, learn};
use crate::go::classic::params::{Level, Params};
use crate::go::classic::teacher::Teacher;
use crate::go::work::Work;
use crate::random::Random;
use crate::record::GameRecord;

/// One game in this many is held out from learning the shapes, so that the weights are fitted on unseen moves.
const HELD_OUT_ONE_IN: usize = 10;
const MAX_HELD_OUT_GAMES: usize = 1500;
const POSITIONS_PER_GAME: usize = 6;
/// Only the ratios of the weights decide a move, so that of shape stays as it is here.
const INITIAL_WEIGHTS: Weights = [0.8, 0.2, 0.3, 0.1, 0.1];
/// The strength, in points, of the L2 penalty that holds the weights near their initial values where there is little data.
const REGULARIZATION: f64 = 100.0;
const WEIGHT_RANGE: [f32; 2] = [0.0, 1.0];

/// What a library is learnt with.
pub struct Learning<'a> {
    /// The most games to use.
    pub games: usize,
    pub params: &'a Params,
    pub teacher: &'a dyn Teacher,
    /// A library whose shapes are kept, so that only the weights are fitted.
    pub shapes: Option<Library>,
}

pub fn learn_library(records: &[GameRecord], learning: Learning, work: &Work) -> Result<Library> {
    const STAGE: &str = "weights";
    let all = work.pick(STAGE, records, learning.games, |record| record.move_count() > 0);
    if all.is_empty() {
        return Err(Error::data("found no game with moves to learn from"));
    }
    let (held_out, training_games) = all.split_at((all.len() / HELD_OUT_ONE_IN).min(MAX_HELD_OUT_GAMES));
    let library = match learning.shapes {
        // A library's weights order the candidates, and that order would reach the fit through rounding.
        Some(library) => library.with_weights([INITIAL_WEIGHTS; PHASES])?,
        None => learn::learn(training_games, INITIAL_WEIGHTS, work)?,
    };
    let player = Player::new(Analyst::new(learning.params.clone(), Level::default()), library.clone(), work.seed);
    let drawn = ([1, usize::MAX], POSITIONS_PER_GAME);
    let samples = TrainingSample::gather(STAGE, held_out, drawn, (&player, learning.teacher), work)?;
    library.with_weights(std::array::from_fn(|phase| {
        let samples: Vec<_> = samples.iter().filter(|sample| sample.phase == phase).collect();
        fit_paying_weights(&samples, &mut work.random(STAGE, usize::MAX - 1 - phase))
    }))
}

/// Leaves out each value that loses points where the weights were not fitted, and fits the others.
fn fit_paying_weights(samples: &[&TrainingSample], random: &mut Random) -> Weights {
    let halves = <[&[_]; 2]>::from(samples.split_at(samples.len() / 2));
    let fitted = halves.map(|half| fit_weights(half, [true; WEIGHTS], random));
    let unseen_loss = |left_out: Option<usize>| -> f64 {
        let loss = |(half, mut weights): (&[&TrainingSample], Weights)| -> f64 {
            left_out.into_iter().for_each(|at| weights[at] = 0.0);
            half.iter().map(|sample| sample.loss(weights, None)).sum()
        };
        halves.into_iter().rev().zip(fitted).map(loss).sum()
    };
    fit_weights(samples, std::array::from_fn(|at| at == 0 || unseen_loss(Some(at)) >= unseen_loss(None)), random)
}

/// Returns the weights under which the player loses the fewest points.
fn fit_weights(samples: &[&TrainingSample], is_used: [bool; WEIGHTS], random: &mut Random) -> Weights {
    let weight =
        |genes: &[f32], at: usize| if at == 0 { INITIAL_WEIGHTS[0] } else { genes[at - 1] * f32::from(is_used[at]) };
    let weights = |genes: &[f32]| std::array::from_fn(|at| weight(genes, at));
    let loss = |genes: &[f32]| {
        let weights: Weights = weights(genes);
        let distance = weights.iter().zip(INITIAL_WEIGHTS).map(|(weight, initial)| f64::from(weight - initial).powi(2));
        samples.iter().map(|sample| sample.expected_loss(&weights)).sum::<f64>()
            + REGULARIZATION * distance.sum::<f64>()
    };
    weights(&species::minimize_simply(&[WEIGHT_RANGE; INITIAL_WEIGHTS.len() - 1], random, &loss).1)
}
