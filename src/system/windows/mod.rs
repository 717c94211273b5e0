//! Windows.

pub(crate) mod files;
pub(crate) mod limits;
#[cfg(feature = "cli")]
pub(crate) mod output;
pub(crate) mod pipe;
#[cfg(all(feature = "cli", any(feature = "go", feature = "ewn")))]
pub(crate) mod processes;
pub(super) mod truncation;
