//! Learns a pattern library, and then fits the weights of a move's values to go with it.

use super::choice::Player;
use super::levels::MoveBudget;
use crate::contest::Random;
use crate::error::{Error, Result};
use crate::go::classic::analyst::Analyst;
use crate::go::classic::library::{Library, WEIGHTS, Weights, learn};
use crate::go::classic::maths::exp;
use crate::go::classic::params::{Level, Params};
use crate::go::rules::{Assumed, Game, Point, Replay, rounded};
use crate::go::work::Work;
use crate::record::GameRecord;

/// One game in this many is held out from learning the shapes, so that the weights are fitted on unseen moves.
const HELD_OUT_ONE_IN: usize = 10;
const MAX_HELD_OUT_GAMES: usize = 1500;
const POSITIONS_PER_GAME: usize = 6;
const INITIAL_WEIGHTS: Weights = [1.0, 0.1, 0.1, 0.03, 0.0];
/// The strength of the L2 penalty that holds the weights near their initial values where there is little data.
const REGULARIZATION: f32 = 100.0;
/// No weight may fall below this. Shape alone predicts professionals best, but it is no guide in unfamiliar positions.
const MIN_WEIGHT: f32 = 0.02;
const MAX_WEIGHT: f32 = 4.0;
/// The number of Newton steps on each weight.
const NEWTON_STEPS: usize = 30;
/// A logit is capped at this, so that its exponential is finite.
const MAX_LOGIT: f32 = 30.0;

/// Draws `count` positions from the moves `first` to `last` of a game, each with the move that was played there.
pub(super) fn positions(
    record: &GameRecord,
    [first, last]: [usize; 2],
    count: usize,
    random: &mut Random,
) -> Vec<(Game, Point)> {
    let mut numbers: Vec<usize> = (first - 1..last.min(record.move_count())).collect();
    random.shuffle(&mut numbers);
    numbers.truncate(count);
    numbers.sort_unstable();
    let mut replay = Replay::new(record, Assumed::default());
    let position = |number| {
        replay.go_to(number);
        Some((replay.game.clone(), replay.next_move()?.1))
    };
    numbers.into_iter().filter_map(position).collect()
}

pub fn learn_library(records: &[GameRecord], games: usize, params: &Params, work: &Work) -> Result<Library> {
    const STAGE: &str = "weights";
    let all = work.pick(STAGE, records, games, |record| record.move_count() > 0);
    if all.is_empty() {
        return Err(Error::data("found no game with moves to learn from"));
    }
    let (held_out, training_games) = all.split_at((all.len() / HELD_OUT_ONE_IN).min(MAX_HELD_OUT_GAMES));
    let library = learn::learn(training_games, INITIAL_WEIGHTS, work)?;
    let player = || Player::new(Analyst::new(params.clone(), Level::default()), library.clone(), work.seed);
    let choices = work.gather(STAGE, held_out, player, |player, record, random| {
        let choice = |(game, played): (Game, Point)| {
            let mut suggestions = player.rank_by_values(&game, MoveBudget::of(Level::default())).suggestions;
            let chosen = suggestions.iter().position(|suggestion| suggestion.point == played)?;
            suggestions.swap(0, chosen);
            Some(suggestions.iter().map(|suggestion| suggestion.values.terms(suggestion.weight)).collect())
        };
        positions(record, [1, usize::MAX], POSITIONS_PER_GAME, random).into_iter().filter_map(choice).collect()
    });
    library.with_weights(fit_weights(&choices))
}

/// Returns the maximum-likelihood weights, by Newton steps on one weight at a time. Each choice lists the terms of a
/// position's candidates, with the move that was played first.
fn fit_weights(choices: &[Vec<[f32; WEIGHTS]>]) -> Weights {
    let mut weights = INITIAL_WEIGHTS;
    for index in (0..WEIGHTS).cycle().take(NEWTON_STEPS * WEIGHTS) {
        let (mut gradient, mut curvature) =
            (REGULARIZATION * (INITIAL_WEIGHTS[index] - weights[index]), REGULARIZATION);
        for moves in choices {
            let strength = |terms: &Weights| {
                exp((0..WEIGHTS).map(|at| weights[at] * (terms[at] - moves[0][at])).sum::<f32>().min(MAX_LOGIT))
            };
            let moments = moves
                .iter()
                .map(|terms| (strength(terms), terms[index]))
                .fold([0.0; 3], |[a, b, c], (strength, term)| {
                    [a + strength, b + strength * term, c + strength * term * term]
                });
            let expected = moments[1] / moments[0];
            gradient += moves[0][index] - expected;
            curvature += (moments[2] / moments[0] - expected * expected).max(0.0);
        }
        weights[index] = (weights[index] + gradient / curvature).clamp(MIN_WEIGHT, MAX_WEIGHT);
    }
    weights.map(|weight| rounded(weight, 4) as f32)
}
