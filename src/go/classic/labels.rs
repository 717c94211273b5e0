//! What fitting and assessment take from a game record besides its moves.

use crate::board::Color;
use crate::record::{self, Field, GameRecord, Step, WonBy};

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
    /// The mean of the players' professional dan ranks, rounded up. Any other rank counts as 1.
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
        // The shipped parameters were fitted with only these two spellings, so a wider reading would change their refit.
        let dan = |field| {
            let rank = self.info.text(field)?.to_lowercase();
            let professional = rank.split_once('p').and_then(|(dan, _)| dan.trim().parse::<usize>().ok());
            // Older records write a professional's rank as 9d.
            let older = rank.strip_suffix('d').and_then(|dan| dan.parse().ok());
            Some(professional.or(older).unwrap_or(1).clamp(1, 9))
        };
        Some((dan(Field::BlackRank)? + dan(Field::WhiteRank)?).div_ceil(2))
    }
}
