//! The games that networks learn from.

use std::ops::Range;

use rayon::prelude::*;

use super::Recipe;
use crate::contest::Random;
use crate::ewn::networks::{Dense, Ntuple};
use crate::ewn::rules::{Army, Pairing, Position, Side, State, Step};
use crate::ewn::search::Evaluate;

const GAMES_PER_ROUND: u64 = 256;

/// Games that are played with the same weights.
pub(super) struct Round {
    seed: u64,
    games: Range<u64>,
    /// The share of the training that is still to come.
    pub remaining: f32,
    pub is_late: bool,
}

impl Round {
    pub fn all(Recipe { games, seed }: Recipe) -> impl Iterator<Item = Round> {
        (0..games).step_by(GAMES_PER_ROUND as usize).map(move |first| {
            let end = games.min(first.saturating_add(GAMES_PER_ROUND));
            let remaining = (games - first) as f32 / games as f32;
            Round { seed, games: first..end, remaining, is_late: end > games - games.div_ceil(20) }
        })
    }

    pub fn games(&self) -> u64 {
        self.games.end - self.games.start
    }

    /// The positions of all its games, shuffled.
    pub fn play<T: Send>(&self, game: impl Fn(&mut Random) -> Vec<T> + Sync) -> Vec<T> {
        let games = self.games.clone().into_par_iter();
        let mut samples: Vec<T> = games.flat_map_iter(|index| game(&mut Random::stream(self.seed, index))).collect();
        Random::stream(self.seed, !self.games.start).shuffle(&mut samples);
        samples
    }
}

pub(super) struct Sample {
    pub state: State,
    pub target: f32,
}

/// A position with the values of its moves.
pub(super) struct Seen {
    pub state: State,
    pub chance: f32,
    /// By slot.
    #[cfg_attr(not(feature = "ewn-train"), expect(dead_code))]
    pub steps: [f32; Step::SLOTS],
}

/// Plays from a start in which each side has its own order. `choose` gives the move for a face, and a share
/// `exploring` of its moves is replaced by random ones.
fn play(exploring: f64, random: &mut Random, mut choose: impl FnMut(State, usize) -> Step) {
    let mut army = || -> Army { Position::start(Pairing::HalfTurn, random).state(Side::Red).own };
    let mut state = State { own: army(), other: army() };
    while !state.is_lost() {
        let face = random.below(6);
        let chosen = choose(state, face);
        state = state.after(if random.unit() < exploring { state.best_step(face, |_| random.word()) } else { chosen });
    }
}

/// A search also meets the positions after bad moves, so these games have many.
pub(super) fn looking_ahead(network: &Dense, random: &mut Random) -> Vec<Seen> {
    let mut seen = Vec::with_capacity(32);
    play(0.2, random, |state, face| {
        let (mut steps, mut pieces) = ([0.0; Step::SLOTS], [0.0f32; 6]);
        state.steps().for_each(|step| {
            steps[step.slot()] = network.chance_after(state, step);
            pieces[usize::from(step.piece)] = pieces[usize::from(step.piece)].max(steps[step.slot()]);
        });
        seen.push(Seen { state, chance: state.own.alive().sum_over_faces(&pieces) / 6.0, steps });
        state.best_step(face, |step| steps[step.slot()])
    });
    seen
}

/// Random moves bias the outcomes, so these games have few.
pub(super) fn to_outcome(network: &Ntuple, random: &mut Random) -> Vec<Sample> {
    let mut states = Vec::with_capacity(32);
    play(0.05, random, |state, face| {
        states.push(state);
        state.best_step(face, |step| network.chance_after(state, step))
    });
    // Whoever moved last has won.
    states
        .into_iter()
        .rev()
        .zip([1.0, 0.0].into_iter().cycle())
        .map(|(state, target)| Sample { state, target })
        .collect()
}
