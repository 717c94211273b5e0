//! A finished game of a tournament.

use crate::ewn::record::Record;
use crate::ewn::rules::Side;

pub struct Game {
    /// The entrants that played Red and Blue.
    pub players: [usize; 2],
    pub first: Side,
    pub record: Record,
    pub winner: Side,
    /// What the loser did wrong, if it forfeited.
    pub fault: Option<String>,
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
