//! The classic engine, which needs no neural network. It combines a capture search, an influence model, playouts and a
//! pattern library. See `docs/go-design.md`.

mod analyst;
#[cfg(feature = "cli")]
pub mod assess;
mod engine;
#[cfg(feature = "cli")]
pub mod fit;
mod judgment;
#[cfg(feature = "cli")]
mod labels;
mod library;
mod maths;
#[cfg(feature = "cli")]
mod opening;
mod params;
pub mod player;
mod playout;
mod ratings;
pub mod reading;
#[cfg(feature = "cli")]
pub mod teacher;
#[cfg(all(test, feature = "cli"))]
mod tests;

pub use analyst::{Analyst, Estimate};
pub use library::Library;
pub use params::{Level, Params};
pub use player::Player;
