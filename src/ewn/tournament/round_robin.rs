//! Plays every entrant against every other.

use rayon::prelude::*;

use super::contestant::{Conditions, Contestant, IdlePrograms};
use super::entrant::Entrant;
use super::game::Game;
use crate::error::Result;
use crate::ewn::record::Record;
use crate::ewn::rules::{Die, Pairing, Position, Side};
use crate::random::Random;

pub struct Tournament<'a> {
    pub entrants: &'a [Entrant],
    pub conditions: &'a Conditions,
    /// The number of starting positions. Each pair of entrants plays each of them twice.
    pub starts: u64,
    pub pairing: Pairing,
    pub seed: u64,
}

impl Tournament<'_> {
    pub fn games(&self) -> u64 {
        2 * self.starts * self.pairs().count() as u64
    }

    fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.entrants.len()).flat_map(|one| (one + 1..self.entrants.len()).map(move |other| [one, other]))
    }

    /// Plays all games on the current thread pool, and calls `on_game` as each ends.
    pub fn play(&self, on_game: impl Fn(&Game) + Sync) -> Result<Vec<Game>> {
        let idle: Vec<IdlePrograms> = self.entrants.iter().map(|_| IdlePrograms::default()).collect();
        let games = |pair| (0..self.starts).flat_map(move |start| Side::BOTH.map(|first| (pair, start, first)));
        let schedule: Vec<_> = self.pairs().flat_map(games).collect();
        let games = schedule.into_par_iter().with_max_len(1).map(|([one, other], start, first)| {
            self.game(if start % 2 == 0 { [one, other] } else { [other, one] }, start, first, &idle)
        });
        games.inspect(|game| game.iter().for_each(&on_game)).collect()
    }

    /// Plays one game. Both games from a starting position have the same rolls, so each player gets the same luck once.
    fn game(&self, players: [usize; 2], start: u64, first: Side, idle: &[IdlePrograms]) -> Result<Game> {
        let mut dice = Random::stream(self.seed, start);
        let mut record = Record::new(Position::start(self.pairing, &mut dice));
        let seed = dice.word();
        let mut contestants = Side::BOTH.map(|side| {
            let (player, random) = (players[side as usize], Random::stream(seed, 2 * first as u64 + side as u64));
            Contestant::new(&self.entrants[player], self.conditions, &idle[player], random)
        });
        let mut side = first;
        loop {
            let die = Die::ALL[dice.below(6)];
            let played = contestants[side as usize].choose(&record.position(), side, die)?;
            if let Ok(played) = played {
                record.push(side, die, played)?;
            }
            let fault = played.err();
            if let Some(winner) = fault.as_ref().map(|_| side.opponent()).or(record.position().winner()) {
                return Ok(Game { players, first, record, winner, fault });
            }
            side = side.opponent();
        }
    }
}
