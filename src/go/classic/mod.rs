//! The classic engine. It needs no network: it reads captures, weighs influence, and knows shapes.

mod analyst;
pub mod assess;
pub mod fit;
pub mod judgment;
mod labels;
mod library;
pub mod maths;
mod params;
pub mod player;
mod playout;
mod ratings;
pub mod reading;
#[cfg(test)]
mod tests;
pub mod views;
pub mod work;

pub(crate) use analyst::Care;
pub use analyst::{Analyst, Estimate};
pub use library::Library;
pub use params::{Level, Params};
pub use player::Player;
