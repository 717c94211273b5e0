//! Linux, macOS and other Unix-like systems.

pub(crate) mod files;
pub(crate) mod limits;
#[cfg(feature = "cli")]
pub(crate) mod output;
pub(crate) mod pipe;
#[cfg(all(feature = "cli", any(feature = "go", feature = "ewn")))]
pub(crate) mod processes;
mod sigbus;
pub(super) mod truncation;
