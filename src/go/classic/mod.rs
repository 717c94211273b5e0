//! The classic engine, which needs no neural network. It combines a capture search, an influence model, playouts and a
//! pattern library. See `docs/go-design.md`.

mod analyst;
pub mod assess;
mod engine;
pub mod fit;
mod judgment;
mod labels;
pub mod library;
mod opening;
mod params;
pub mod player;
mod playout;
mod ratings;
pub mod teacher;
#[cfg(test)]
mod tests;

pub use analyst::{Analyst, Estimate};
pub use library::Library;
pub use params::{Level, Params};
pub use player::Player;
