//! Whole games: a person against an engine, or two programs against each other.

pub mod dialogue;
mod handicap;
pub mod opponent;
mod peer;
pub mod referee;
pub mod resign;
pub mod strength;
