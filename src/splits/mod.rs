//! Cuts a run into splits that machines count apart, and joins their summaries.

mod games;
mod merge;
mod plan;
mod split;
mod storage;
mod text;

pub use merge::SplitSummary;
pub(crate) use merge::merge;
pub(crate) use plan::Planner;
#[cfg(feature = "python")]
pub(crate) use plan::assemble;
pub use split::Split;
pub(crate) use split::{FileRef, Part};
pub(crate) use storage::{Disk, Storage};
