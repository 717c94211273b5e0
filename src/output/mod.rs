//! Results as files, tables, summaries and plots.

mod file;
mod guard;
mod name_pattern;
pub(crate) mod plots;
mod probe;
mod replacement;
mod staging;
pub(crate) mod summary;
pub(crate) mod tables;

pub use file::Destination;
pub use guard::Guard;
pub(crate) use name_pattern::{NamePattern, PARTS};
pub(crate) use replacement::Replacement;
pub(crate) use staging::Staging;
