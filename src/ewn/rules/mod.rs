//! The rules: checked types for callers, and packed ones for search.

mod army;
mod dice;
pub(crate) mod plain;
pub(crate) mod playout;
mod position;
mod square;
mod state;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use army::{Army, GOAL, SPOTS, Step, distance, mirrored, opposite, steps_left};
pub(crate) use dice::Pieces;
pub use position::Position;
pub(crate) use position::{Pairing, Placing};
pub(crate) use square::unexpected;
pub use square::{Die, Move, Side, Square};
pub(crate) use state::State;
