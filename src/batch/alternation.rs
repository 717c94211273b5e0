//! A compact form of consecutive positions, for runs that need only their totals.

use crate::board::{Color, Counts};

/// Positions of a game between two captures, in which the sides take turns to add one stone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Alternation {
    pub first: Counts,
    /// The moves played before the first position.
    pub first_move: u16,
    /// The side that adds a stone to the first position.
    pub next_mover: Color,
    /// The number of positions, at least one.
    pub len: u16,
}
