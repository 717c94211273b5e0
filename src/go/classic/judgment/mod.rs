//! Positional judgment: which groups live, who controls each point, and what that is worth.

pub mod count;
mod dame;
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
