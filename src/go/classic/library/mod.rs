//! The pattern library: strengths of shapes and features, which rank the moves of a position.

mod features;
pub mod learn;
mod patterns;
pub(super) mod shapes;

pub use patterns::{Library, PHASE_NAMES, PHASES, WEIGHTS, Weights, phase};
