//! Cuts a run into splits that machines count apart, and joins their summaries.

mod assemble;
mod content;
#[cfg(feature = "compression")]
mod frames;
mod games;
mod merge;
mod packed;
mod plan;
mod split;
mod storage;
mod text;

#[cfg(feature = "python")]
pub(crate) use assemble::Assembler;
pub use merge::SplitSummary;
pub use merge::merge;
pub(crate) use plan::Planner;
#[cfg(feature = "python")]
pub(crate) use split::Part;
pub use split::Split;
#[cfg(feature = "python")]
pub(crate) use storage::FileRef;
pub(crate) use storage::{Disk, Storage};
