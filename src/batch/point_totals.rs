//! How often each point holds a stone of each side.

use crate::board::Size;

/// The sums over some boards of one size.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PointTotals {
    pub size: Size,
    pub boards: u64,
    /// For each point row by row its black stones, and then the same for White.
    pub stones: Vec<u64>,
}

impl PointTotals {
    pub fn add(&mut self, other: &PointTotals) {
        self.boards += other.boards;
        self.stones.iter_mut().zip(&other.stones).for_each(|(sum, stones)| *sum += stones);
    }
}
