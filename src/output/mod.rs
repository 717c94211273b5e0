//! Results as files, tables, summaries and plots.

mod file;
mod guard;
pub(crate) mod plots;
mod probe;
mod replacement;
pub(crate) mod summary;
pub(crate) mod tables;

pub use file::Destination;
pub use guard::Guard;
pub(crate) use replacement::Replacement;
