//! Endgame tablebases, which hold the exact value of every position with few pieces.

mod build;
mod check;
mod extent;
mod layout;
mod table;

pub use extent::Extent;
pub(crate) use layout::CERTAIN;
pub use table::Tablebase;
