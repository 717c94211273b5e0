//! Endgame tablebases, which hold the exact value of every position with few pieces.

mod build;
#[cfg(any(feature = "cli", test))]
mod check;
mod extent;
mod layout;
mod table;

pub(crate) use extent::Extent;
pub(crate) use layout::CERTAIN;
pub(crate) use table::Tablebase;
