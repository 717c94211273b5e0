//! Round robins, and the accuracy of players on solved positions.

pub(crate) mod accuracy;
mod contestant;
mod entrant;
mod standings;

pub(crate) use contestant::Conditions;
use contestant::{Contestant, IdlePrograms};
pub(crate) use entrant::Entrant;
use rayon::prelude::*;
pub(crate) use standings::Standings;

use super::record::Record;
use super::rules::{Die, Pairing, Position, Side};
use crate::contest::Random;
use crate::error::Result;

pub(crate) struct Tournament<'a> {
    pub entrants: &'a [Entrant],
    pub conditions: &'a Conditions,
    /// Each is played twice by each pair.
    pub starts: u64,
    pub pairing: Pairing,
    pub seed: u64,
}

pub(crate) struct Game {
    /// The entrants that played Red and Blue.
    pub players: [usize; 2],
    pub first: Side,
    pub record: Record,
    pub winner: Side,
    /// What the loser did wrong, if it forfeited.
    pub fault: Option<String>,
}

impl Tournament<'_> {
    pub fn games(&self) -> u64 {
        2 * self.starts * self.pairs().count() as u64
    }

    fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.entrants.len()).flat_map(|one| (one + 1..self.entrants.len()).map(move |other| [one, other]))
    }

    /// Plays on the current thread pool. `on_game` hears of each game as it ends.
    pub fn play(&self, on_game: impl Fn(&Game) + Sync) -> Result<Vec<Game>> {
        let idle: Vec<IdlePrograms> = self.entrants.iter().map(|_| IdlePrograms::default()).collect();
        let games = |pair| (0..self.starts).flat_map(move |start| Side::BOTH.map(|first| (pair, start, first)));
        let schedule: Vec<_> = self.pairs().flat_map(games).collect();
        let games = schedule.into_par_iter().with_max_len(1).map(|([one, other], start, first)| {
            self.game(if start % 2 == 0 { [one, other] } else { [other, one] }, start, first, &idle)
        });
        games.inspect(|game| game.iter().for_each(&on_game)).collect()
    }

    /// Both games of a start have the same rolls, so luck falls to each player in turn.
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

impl Game {
    /// The entrants that won and lost.
    pub fn winner_and_loser(&self) -> [usize; 2] {
        [self.winner, self.winner.opponent()].map(|side| self.players[side as usize])
    }

    /// How the winner won.
    pub fn ending(&self) -> String {
        match &self.fault {
            Some(fault) => format!("forfeit on move {} ({fault})", self.record.turns().len() + 1),
            None => self.record.outcome().map_or("", |(_, how)| how).into(),
        }
    }
}
