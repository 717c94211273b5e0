//! Boards, their sizes and their counts.

mod counts;
mod goban;
mod grid;
pub(crate) mod line;
pub(crate) mod planes;
mod size;
pub(crate) mod symmetry;

pub use counts::{Counts, Leader, Sides, Totals};
pub(crate) use goban::Goban;
pub use grid::{Board, Color};
pub use size::Size;
