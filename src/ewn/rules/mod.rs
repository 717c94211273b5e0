//! The rules of the game.
//!
//! Callers use [`Position`] and [`Move`], which are checked. Searches use packed types, which are not: a [`State`] is a
//! position from the mover's point of view, an [`Army`] is one side's pieces, and a [`Step`] is a move. There, pieces
//! and the faces of the die are numbered from 0, and squares are *spots*, which `army.rs` defines.

mod army;
mod dice;
pub mod playout;
mod position;
pub(crate) mod reference;
mod square;
mod state;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use army::{Army, GOAL, SPOTS, Step, distance, mirrored, opposite, steps_left};
pub(crate) use dice::Pieces;
pub use position::Position;
pub(crate) use position::{Pairing, PositionBuilder};
pub(crate) use square::unexpected;
pub use square::{Die, Move, Side, Square};
pub(crate) use state::State;
