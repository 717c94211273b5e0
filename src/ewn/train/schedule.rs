//! Divides a training run into rounds of self-play, and measures its final error.

use std::ops::Range;

use rayon::prelude::*;

use crate::random::Random;

const GAMES_PER_ROUND: u64 = 256;
/// The reported error is measured on the last one of this many equal parts of the training.
const ERROR_PARTS: u64 = 20;

/// Games that are played with the same weights.
pub(super) struct Round {
    seed: u64,
    games: Range<u64>,
    /// The share of the training that is still to come, which scales the learning rate.
    pub remaining: f32,
    /// Whether this round counts towards the reported error.
    pub is_measured: bool,
}

impl Round {
    pub fn all(TrainingPlan { games, seed }: TrainingPlan) -> impl Iterator<Item = Round> {
        (0..games).step_by(GAMES_PER_ROUND as usize).map(move |first| {
            let end = games.min(first.saturating_add(GAMES_PER_ROUND));
            let remaining = (games - first) as f32 / games as f32;
            Round { seed, games: first..end, remaining, is_measured: end > games - games.div_ceil(ERROR_PARTS) }
        })
    }

    pub fn games(&self) -> u64 {
        self.games.end - self.games.start
    }

    /// Plays the round's games, and returns their samples shuffled.
    pub fn play<T: Send>(&self, game: impl Fn(&mut Random) -> Vec<T> + Sync) -> Vec<T> {
        let games = self.games.clone().into_par_iter();
        let mut samples: Vec<T> = games.flat_map_iter(|index| game(&mut Random::stream(self.seed, index))).collect();
        Random::stream(self.seed, !self.games.start).shuffle(&mut samples);
        samples
    }
}

#[derive(Clone, Copy)]
pub struct TrainingPlan {
    pub games: u64,
    pub seed: u64,
}

/// A trained network, with the root mean square of its errors over the last twentieth of its training.
pub struct Trained<N> {
    pub network: N,
    pub error: f64,
}

#[derive(Default)]
pub(super) struct FinalError {
    squares: f64,
    count: usize,
}

impl FinalError {
    pub fn add(&mut self, round: &Round, squares: f32, count: usize) {
        if round.is_measured {
            self.squares += f64::from(squares);
            self.count += count;
        }
    }

    pub fn finish<N>(self, network: N) -> Trained<N> {
        Trained { network, error: (self.squares / self.count.max(1) as f64).sqrt() }
    }
}
