//! Trains the networks by self-play.
//!
//! Games are played in parallel with frozen weights, each from a random stream of its own. One thread then learns from
//! them in order, so the number of threads does not change the result.

#[cfg(feature = "ewn-train")]
mod cnn;
mod descent;
mod schedule;
mod self_play;

#[cfg(feature = "ewn-train")]
pub use cnn::cnn;
pub use descent::{dense, ntuple};
pub use schedule::{Trained, TrainingPlan};
