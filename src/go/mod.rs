//! A Go analyst and player that reasons as people do: it reads captures, weighs influence, and knows shapes.
//!
//! An [`Analyst`] says how a [`Game`] stands.

mod analyst;
pub(crate) mod assess;
mod few;
pub(crate) mod fit;
pub(crate) mod game;
pub(crate) mod grid;
pub(crate) mod gtp;
mod judgment;
pub(crate) mod maths;
mod params;
mod playout;
pub(crate) mod position;
mod ratings;
pub(crate) mod reading;
pub(crate) mod record;
pub(crate) mod work;

pub(crate) use analyst::{Analysis, Care};
pub use analyst::{Analyst, Estimate};
pub use game::{Game, Move, Rules};
pub use params::{Level, Params};

pub(crate) fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).ok().and_then(|text| text.parse().ok()).unwrap_or(default)
}
