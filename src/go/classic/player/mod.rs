//! Move selection.

mod advice;
mod choice;
pub mod lessons;
mod levels;
pub mod prediction;
mod target;
pub mod training;
mod tree_search;
mod values;

pub use advice::{Suggestion, ValueTerm};
pub use choice::Player;
pub use target::Class;
pub use values::Values;
