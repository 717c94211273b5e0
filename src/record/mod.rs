//! A game as its record gives it. Readers produce this type; tables, engines and writers use it.

mod date;
mod game;
mod info;
mod komi;
mod note;
mod outcome;
mod rank;
mod rules;
mod step;

pub(crate) use game::GameRecord;
pub(crate) use info::{Field, GameInfo};
pub(crate) use note::Note;
pub(crate) use outcome::{Outcome, WonBy};
pub(crate) use rank::Rank;
pub(crate) use rules::{HandicapBonus, KoRule, RuleSet, Scoring, Tax};
pub(crate) use step::{Coordinates, Step, coordinate, letters};
