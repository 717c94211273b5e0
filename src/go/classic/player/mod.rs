//! Move selection.

mod advice;
mod choice;
#[cfg(feature = "cli")]
pub mod lessons;
mod levels;
#[cfg(feature = "cli")]
pub mod prediction;
mod target;
#[cfg(feature = "cli")]
pub mod training;
mod tree_search;
mod values;

pub use advice::{Suggestion, ValueTerm};
pub use choice::Player;
