//! A game as its record gives it. Readers produce this type; tables, engines and writers use it.

#[cfg(feature = "cli")]
mod date;
mod game;
mod info;
mod komi;
mod note;
mod outcome;
#[cfg(feature = "cli")]
mod rank;
mod rules;
mod step;

pub(crate) use game::GameRecord;
pub(crate) use info::{Field, GameInfo};
pub(crate) use note::Note;
pub(crate) use outcome::{Outcome, WonBy};
#[cfg(feature = "cli")]
pub(crate) use rank::Rank;
#[cfg(any(feature = "cli", feature = "go"))]
pub(crate) use rules::RuleSet;
#[cfg(feature = "go")]
pub(crate) use rules::{KoRule, Scoring, Tax};
pub(crate) use step::{Coordinates, Step, coordinate, letters};
