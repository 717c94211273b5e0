//! Runs KataGo's neural networks on the CPU. It knows the rules of Go, and no search.
//!
//! Load one [`Network`] and give each thread an [`Evaluator`] of it. Encode games as [`Features`], which need no
//! network, and evaluate any number of them at once into [`Evaluation`]s.

mod evaluation;
mod evaluator;
mod features;
mod kernels;
mod layers;
mod model;
#[cfg(test)]
mod tests;

pub use evaluation::{Evaluation, Uncertainty};
pub use evaluator::Evaluator;
pub use features::{Area, Briefing, Features, FinalPass, GLOBALS, PLANES, Symmetry};
pub use kernels::{Buffer, Kernel, LINE, Line, Precision, floats, floats_mut};
pub use model::{Network, RandomNetwork};
