//! Takes games and boards from a scan, for an engine to judge.

mod boards;
mod columns;
mod either_side;
mod evaluate;
mod records;
mod rounds;

pub(crate) use boards::GameMaker;
pub use boards::{GameDefaults, InputBoard, guess_warning};
pub use columns::EvaluationColumn;
pub use evaluate::{EvaluateOptions, Evaluated, analyze, evaluate};
pub use records::{GamePlace, load_board, load_game, read_records};
pub(crate) use records::{before_move, for_each_record};
