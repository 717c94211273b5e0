//! Results as files, tables, summaries and plots.

mod file;
mod guard;
pub(crate) mod plots;
pub(crate) mod summary;
pub(crate) mod tables;

pub(crate) use file::Destination;
pub(crate) use guard::{Guard, Overlap};
