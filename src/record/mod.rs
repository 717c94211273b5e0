//! A game as its record gives it. Readers produce this type; tables, engines and writers use it.

mod date;
mod derived;
mod fingerprint;
mod game;
mod info;
mod komi;
mod note;
mod numerals;
mod outcome;
pub(crate) mod problems;
mod rank;
mod rules;
mod step;
mod warning;

pub use game::GameRecord;
pub(crate) use info::Fields;
pub use info::{Field, GameInfo};
pub(crate) use note::Note;
pub(crate) use outcome::{Outcome, WonBy};
pub(crate) use rank::Rank;
pub use rules::Rules;
#[cfg(feature = "go")]
pub(crate) use rules::{KoRule, Scoring, Tax};
pub use step::Step;
pub(crate) use step::{Coordinates, coordinate, letters};
pub(crate) use warning::{Terms, Warning};
