//! The rules of Go, and an engine that reads captures, weighs influence, and knows shapes.
//!
//! An [`Analyst`] says how a [`Game`] stands, and a [`Player`] chooses its next move.

pub(crate) mod classic;
pub(crate) mod engine;
pub(crate) mod network;
pub(crate) mod play;
pub(crate) mod protocols;
pub(crate) mod review;
pub(crate) mod rules;
pub(crate) mod search;

pub use classic::{Analyst, Estimate, Level, Library, Params, Player};
pub use rules::{Game, Move, Rules};
