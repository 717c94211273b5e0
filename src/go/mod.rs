//! A Go analyst and player that reasons as people do: it reads captures, weighs influence, and knows shapes.
//!
//! An [`Analyst`] says how a [`Game`] stands, and a [`Player`] chooses its next move.

mod analyst;
pub(crate) mod assess;
pub(crate) mod dialogue;
mod few;
pub(crate) mod fit;
pub(crate) mod game;
pub(crate) mod grid;
pub(crate) mod gtp;
pub(crate) mod handicap;
mod judgment;
mod library;
pub(crate) mod maths;
mod params;
pub(crate) mod player;
mod playout;
pub(crate) mod position;
mod ratings;
pub(crate) mod reading;
pub(crate) mod record;
pub(crate) mod referee;
pub(crate) mod review;
pub(crate) mod sgf;
#[cfg(test)]
mod tests;
pub(crate) mod views;
pub(crate) mod work;

pub(crate) use analyst::{Analysis, Care};
pub use analyst::{Analyst, Estimate};
pub use game::{Game, Move, Rules};
pub use library::Library;
pub use params::{Level, Params};
pub use player::Player;
