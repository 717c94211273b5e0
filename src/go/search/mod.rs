//! PUCT tree search on a network's policy and value, and the engine that is built on it.
//!
//! Threads share one tree. Each picks a batch of leaves, evaluates it with an evaluator of its own, and backs the
//! results up. With one thread and a limit of visits, the same questions in the same order get the same answers.

mod dead;
mod engine;
mod leaf;
mod parameters;
mod root;
mod searcher;
mod snapshot;
mod stats;
#[cfg(test)]
mod tests;
mod tree;
mod worker;

pub use engine::NetworkEngine;
#[cfg(any(feature = "archives", feature = "python"))]
pub use leaf::has_ended;
pub use searcher::Search;
