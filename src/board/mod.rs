//! Boards, their sizes and their counts.

mod counts;
mod goban;
pub(crate) mod hash;
pub(crate) mod planes;
mod position;
mod size;
pub(crate) mod symmetry;

pub use counts::{Counts, Leader, Sides, Totals};
pub(crate) use goban::{Goban, bits};
pub use position::{Board, Color};
pub use size::Size;
pub(crate) use size::column_label;
