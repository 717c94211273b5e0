//! Whole games: a person against an engine, or two programs against each other.

#[cfg(feature = "cli")]
pub mod dialogue;
#[cfg(feature = "cli")]
mod peer;
#[cfg(feature = "cli")]
pub mod referee;
pub mod resign;
