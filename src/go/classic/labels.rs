//! What fitting and assessment take from a game record besides its moves.

use crate::board::Color;
use crate::go::classic::params::Level;
use crate::record::{self, GameRecord, Rank, Step, WonBy};

/// How a game ended, if one side won it on the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    pub winner: Color,
    /// Black's lead, if the game was counted.
    pub lead: Option<f32>,
}

pub trait Labels {
    /// Whether the game starts from an empty board.
    fn is_even(&self) -> bool;
    fn outcome(&self) -> Option<Outcome>;
    /// The mean of the players' dan grades, rounded up. It is `None` unless both have a rank, so for titles and teams.
    fn level(&self) -> Option<usize>;
}

impl Labels for GameRecord {
    fn is_even(&self) -> bool {
        !self.steps.iter().any(|step| matches!(step, Step::Setup(Some(_), ..)))
    }

    fn outcome(&self) -> Option<Outcome> {
        let outcome = self.info.outcome()?;
        let record::Outcome::Win(winner, Some(WonBy::Points(_) | WonBy::Resignation)) = outcome else { return None };
        Some(Outcome { winner, lead: outcome.lead().map(|lead| lead as f32) })
    }

    fn level(&self) -> Option<usize> {
        let dan = |color| match self.info.rank(color)? {
            // Older records write a professional's rank as 9d, so amateurs cannot be told apart.
            Rank::Professional(dan) | Rank::Dan(dan) => Some(usize::from(dan).min(Level::COUNT)),
            Rank::Kyu(_) => Some(1),
        };
        Some((dan(Color::Black)? + dan(Color::White)?).div_ceil(2))
    }
}
