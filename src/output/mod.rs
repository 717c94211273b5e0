//! Results as files, tables, summaries and plots.

#[cfg(feature = "cli")]
mod file;
#[cfg(feature = "cli")]
mod guard;
#[cfg(any(feature = "cli", feature = "go"))]
pub(crate) mod plots;
pub(crate) mod summary;
pub(crate) mod tables;

#[cfg(feature = "cli")]
pub(crate) use file::Destination;
#[cfg(feature = "cli")]
pub(crate) use guard::{Guard, Overlap};
