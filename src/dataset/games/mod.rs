//! Audits games: a typed row for each, with its problems and its duplicates.

mod duplicates;
mod problems;
mod row;

pub(crate) use duplicates::Duplicates;
#[cfg(all(feature = "go", feature = "archives"))]
pub(crate) use duplicates::fingerprint;
pub use row::GameRow;
pub(crate) use row::{GameColumn, GameRows, refuse_bare_boards};
