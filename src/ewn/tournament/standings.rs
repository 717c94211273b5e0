//! Who beat whom, and how often.

use super::game::Game;
use crate::contest::WinRate;

pub struct Standings {
    /// The number of wins, indexed by winner and then by loser.
    wins: Vec<Vec<u64>>,
    pub forfeits: Vec<u64>,
}

impl Standings {
    pub fn new(entrants: usize, games: &[Game]) -> Standings {
        let mut standings = Standings { wins: vec![vec![0; entrants]; entrants], forfeits: vec![0; entrants] };
        for game in games {
            let [winner, loser] = game.winner_and_loser();
            standings.wins[winner][loser] += 1;
            standings.forfeits[loser] += u64::from(game.fault.is_some());
        }
        standings
    }

    pub fn wins(&self, player: usize, opponent: usize) -> u64 {
        self.wins[player][opponent]
    }

    pub fn score(&self, player: usize) -> u64 {
        self.wins[player].iter().sum()
    }

    /// Returns a player's rank, from 1. Equal scores share a rank.
    pub fn rank(&self, player: usize) -> usize {
        1 + (0..self.wins.len()).filter(|&other| self.score(other) > self.score(player)).count()
    }

    /// The entrants, the best first.
    pub fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.wins.len()).collect();
        order.sort_by_key(|&player| self.rank(player));
        order
    }

    pub fn rate_against(&self, player: usize, opponent: usize) -> WinRate {
        let wins = self.wins(player, opponent);
        WinRate { wins: wins as f64, games: wins + self.wins(opponent, player) }
    }

    pub fn rate(&self, player: usize) -> WinRate {
        let losses: u64 = self.wins.iter().map(|wins| wins[player]).sum();
        WinRate { wins: self.score(player) as f64, games: self.score(player) + losses }
    }
}
