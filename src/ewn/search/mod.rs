//! Expectiminimax search to a depth, and exact solving by search or by retrograde analysis.

mod deepening;
mod evaluation;
mod expectiminimax;
mod limit;
mod retrograde;
mod roll_bounds;
mod solve;
#[cfg(test)]
mod tests;
mod transposition;
mod value;

pub(crate) use deepening::Ranking;
pub(crate) use evaluation::{Evaluate, RaceHeuristic};
pub(crate) use expectiminimax::Search;
pub(crate) use limit::Budget;
pub use limit::Limit;
pub(crate) use retrograde::RetrogradeAnalysis;
pub use solve::{Solution, solve};
pub use solve::{SolveOptions, solve_with};
pub(crate) use transposition::table_bytes_for;
pub(crate) use value::{Value, red_wins, to_probability};
