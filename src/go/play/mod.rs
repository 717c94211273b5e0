//! Whole games: a person against an engine, or two programs against each other.

pub mod dialogue;
pub mod handicap;
mod peer;
pub mod referee;
pub mod resign;
