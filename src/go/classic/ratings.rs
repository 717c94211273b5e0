//! Learns the strengths of move features by a generalized Bradley-Terry model.
//!
//! Each position is a *contest* between the legal moves, which the move that was played has won. A move is a *team* of
//! features, and its strength is the product of theirs.

use crate::go::maths::exp;

/// Each game starts this many contests later than the one before, so that a round mixes all phases of the game.
const GAME_STAGGER: usize = 37;
/// A team's log strength is clamped to this, so that its exponential is finite.
const MAX_LOG_STRENGTH: f32 = 40.0;
/// A smaller gradient is not worth an update.
const MIN_GRADIENT: f32 = 1e-4;
/// AdaGrad's initial accumulator, which limits a feature's first steps.
const INITIAL_ACCUMULATOR: f32 = 0.5;

/// The contests of one game, stored in flat lists.
#[derive(Default)]
pub struct Contests {
    features: Vec<u32>,
    /// For each team, where its features end, and its weight: the number of moves that it represents as a sample.
    teams: Vec<(u32, f32)>,
    /// Where each contest's teams end. Its first team is the winner.
    ends: Vec<u32>,
}

impl Contests {
    pub fn add_feature(&mut self, feature: usize) {
        self.features.push(feature as u32);
    }

    pub fn end_team(&mut self, sample_weight: f32) {
        self.teams.push((self.features.len() as u32, sample_weight));
    }

    pub fn end_contest(&mut self) {
        self.ends.push(self.teams.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    fn teams(&self, contest: usize) -> impl Iterator<Item = (&[u32], f32)> {
        let first = contest.checked_sub(1).map_or(0, |before| self.ends[before] as usize);
        (first..self.ends[contest] as usize).map(|team| {
            let start = team.checked_sub(1).map_or(0, |before| self.teams[before].0 as usize);
            (&self.features[start..self.teams[team].0 as usize], self.teams[team].1)
        })
    }
}

#[derive(Clone, Copy, Default)]
pub struct Rating {
    /// The logarithm of the strength.
    pub value: f32,
    /// The sum of the squared gradients so far, which shows how much evidence the value rests on.
    pub evidence: f32,
}

/// Learns by gradient steps that shrink for each feature as its evidence grows (AdaGrad).
pub struct Ratings {
    pub all: Vec<Rating>,
    pub rate: f32,
    strengths: Vec<f32>,
}

impl Ratings {
    pub fn new(features: usize, rate: f32) -> Ratings {
        Ratings { all: vec![Rating::default(); features], rate, strengths: Vec::new() }
    }

    /// Learns from the contests of several games. It interleaves the games, because the contests of one game are
    /// correlated.
    pub fn learn(&mut self, games: &[Contests]) {
        for round in 0..games.iter().map(Contests::len).max().unwrap_or(0) {
            for (index, game) in games.iter().enumerate().filter(|(_, game)| round < game.len()) {
                self.learn_contest(game, (round + GAME_STAGGER * index) % game.len());
            }
        }
    }

    fn learn_contest(&mut self, contests: &Contests, contest: usize) {
        self.strengths.clear();
        self.strengths.extend(contests.teams(contest).map(|(team, sample_weight)| {
            sample_weight
                * exp(team
                    .iter()
                    .map(|&feature| self.all[feature as usize].value)
                    .sum::<f32>()
                    .clamp(-MAX_LOG_STRENGTH, MAX_LOG_STRENGTH))
        }));
        let total: f32 = self.strengths.iter().sum();
        for (index, ((team, _), strength)) in contests.teams(contest).zip(&self.strengths).enumerate() {
            let error = f32::from(index == 0) - strength / total;
            for &feature in team.iter().filter(|_| error.abs() > MIN_GRADIENT) {
                let rating = &mut self.all[feature as usize];
                rating.evidence += error * error;
                rating.value += self.rate * error / (rating.evidence + INITIAL_ACCUMULATOR).sqrt();
            }
        }
    }
}
