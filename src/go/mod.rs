//! The rules of Go, and an engine that reads captures, weighs influence, and knows shapes.
//!
//! An [`Analyst`] says how a [`Game`] stands, and a [`Player`] chooses its next move.

// Modules that only the command uses are gated. Its methods on the types of the library are left unused without it.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
pub(crate) mod bulk;
pub(crate) mod classic;
#[cfg(feature = "cli")]
pub(crate) mod combined;
pub(crate) mod engine;
pub(crate) mod life;
pub(crate) mod network;
pub(crate) mod play;
pub(crate) mod protocols;
#[cfg(feature = "cli")]
pub(crate) mod review;
pub(crate) mod rules;
pub(crate) mod search;
#[cfg(feature = "cli")]
mod teacher;
#[cfg(all(feature = "cli", any(feature = "archives", feature = "python")))]
pub(crate) mod training;
#[cfg(feature = "cli")]
pub(crate) mod work;

pub use classic::{Analyst, Estimate, Level, Library, Params, Player};
pub use rules::{Game, Move, Rules};
