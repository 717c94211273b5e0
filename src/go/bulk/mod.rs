//! Takes games and boards from a scan, for an engine to judge.

mod boards;
mod columns;
mod either_side;
mod evaluate;
mod records;
mod rounds;

pub use boards::{GameDefaults, InputBoard, guess_warning};
pub use columns::EvaluationColumn;
pub use evaluate::{EvaluateOptions, Evaluated, analyze, evaluate};
pub(crate) use records::for_each_record;
pub use records::{GamePlace, load_board, load_game, read_records};
