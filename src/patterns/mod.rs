//! Finds a pattern in boards and games, with no index.
//!
//! A *variant* is the pattern under one symmetry and one choice of colours, and a *placement* is a variant at one place.
//! A game is followed stone by stone, and only the placements that a stone touches are tested.

mod counters;
mod hit;
mod pattern;
mod search;
#[cfg(test)]
mod tests;
mod tracker;
mod variant;
mod windows;

pub(crate) use counters::{Counters, Lanes, any_lane, each_lane};
pub(crate) use hit::{Continuation, Fit, Hit};
pub use pattern::Pattern;
pub(crate) use pattern::{Allowed, Edges};
pub(crate) use search::Search;
pub(crate) use tracker::Tracker;
