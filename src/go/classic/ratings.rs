//! Bradley-Terry strengths: a move is a team of features, and the move that was played beat the others on offer.

use super::maths::exp;

/// Contests, stored flat.
#[derive(Default)]
pub struct Contests {
    features: Vec<u32>,
    /// Where each team's features end, and how many moves it stands for.
    teams: Vec<(u32, f32)>,
    /// Where each contest's teams end. Its first team is the winner.
    ends: Vec<u32>,
}

impl Contests {
    pub fn add_feature(&mut self, feature: usize) {
        self.features.push(feature as u32);
    }

    pub fn end_team(&mut self, stands_for: f32) {
        self.teams.push((self.features.len() as u32, stands_for));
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
    /// The sum of the squared steps so far, which grows with the evidence.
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

    /// Takes the games' contests in turns, since those of one game are much alike.
    pub fn learn(&mut self, games: &[Contests]) {
        for round in 0..games.iter().map(Contests::len).max().unwrap_or(0) {
            for (index, game) in games.iter().enumerate().filter(|(_, game)| round < game.len()) {
                self.learn_contest(game, (round + 37 * index) % game.len());
            }
        }
    }

    fn learn_contest(&mut self, contests: &Contests, contest: usize) {
        self.strengths.clear();
        self.strengths.extend(contests.teams(contest).map(|(team, stands_for)| {
            stands_for
                * exp(team.iter().map(|&feature| self.all[feature as usize].value).sum::<f32>().clamp(-40.0, 40.0))
        }));
        let total: f32 = self.strengths.iter().sum();
        for (index, ((team, _), strength)) in contests.teams(contest).zip(&self.strengths).enumerate() {
            let error = f32::from(index == 0) - strength / total;
            for &feature in team.iter().filter(|_| error.abs() > 1e-4) {
                let rating = &mut self.all[feature as usize];
                rating.evidence += error * error;
                rating.value += self.rate * error / (rating.evidence + 0.5).sqrt();
            }
        }
    }
}
