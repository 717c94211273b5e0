//! Judges the boards of any input, as the command and the Python package do.

mod boards;
mod evaluate;

pub use boards::{Found, USUAL_KOMI, Unknowns, record_of};
pub use evaluate::{BulkEvaluator, Evaluated};
