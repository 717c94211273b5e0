//! The judge that the classic engine is fitted to.

use crate::board::Size;
use crate::error::Result;
use crate::go::rules::Game;

/// What a teacher says of a position, from Black's side.
pub struct Verdict {
    pub lead: f32,
    /// The expected final owner of each point of the grid, from -1 for White to 1 for Black.
    pub ownership: Vec<f32>,
}

/// A judge that is stronger than the classic engine.
pub trait Teacher: Sync {
    fn can_judge(&self, size: Size) -> bool;
    fn judge(&self, games: &[Game]) -> Result<Vec<Verdict>>;
}
