//! Win probabilities as integers.

use crate::ewn::rules::Side;

/// A win probability, scaled so that [`WIN`] is 1. With integers, rounding cannot make a bound unsound.
pub(crate) type Value = i64;
/// The value of a certain win: the highest power of 6 that an `f64` holds exactly.
pub(crate) const WIN: Value = 6i64.pow(20);
/// The depth that stands for a search to the end of the game.
pub(crate) const SOLVED: u8 = 15;

pub(crate) fn to_probability(value: Value) -> f64 {
    value as f64 / WIN as f64
}

/// Returns Red's win probability, given the value for `side`.
pub(crate) fn red_wins(side: Side, value: Value) -> f64 {
    to_probability(if side == Side::Red { value } else { WIN - value })
}
