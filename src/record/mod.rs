//! A game as its record gives it. Readers produce this type; tables, engines and writers use it.

mod date;
mod info;
mod komi;
mod outcome;
mod rank;
mod rules;
mod step;

use std::sync::Arc;

pub(crate) use info::{Field, GameInfo};
pub(crate) use outcome::{Outcome, WonBy};
pub(crate) use rank::Rank;
pub(crate) use rules::{HandicapBonus, KoRule, RuleSet, Scoring, Tax};
pub(crate) use step::{Coordinates, Step, letters};

use crate::board::Size;

/// The main line of one game, and its information.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GameRecord {
    pub size: Size,
    /// Setup and moves, in the order in which they take effect. All their points are on the board.
    pub steps: Box<[Step]>,
    pub info: Arc<GameInfo>,
}

impl GameRecord {
    /// The number of moves, passes included.
    pub fn move_count(&self) -> usize {
        self.steps.iter().filter(|step| step.is_move()).count()
    }
}
