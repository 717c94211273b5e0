//! Takes games and boards from a scan, for an engine to judge.

mod boards;
mod evaluate;
mod records;
mod rounds;

pub use boards::{GameDefaults, InputBoard, USUAL_KOMI};
pub use evaluate::{EvaluateOptions, Evaluated, analyze, evaluate};
pub use records::{load_board, load_game, read_records};
