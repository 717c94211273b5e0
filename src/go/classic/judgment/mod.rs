//! Positional judgment: which groups live, who controls each point, and what that is worth.

mod evidence;
pub mod groups;
mod influence;
mod lead;
mod positional;
mod safety;
pub mod tactics;

pub use evidence::PlayoutEvidence;
pub use lead::{LeadTerms, OpeningTerms, black_win_probability};
pub use positional::Judgment;
