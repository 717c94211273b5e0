//! Linux, macOS and other Unix-like systems.

pub(crate) mod files;
pub(crate) mod limits;
pub(crate) mod output;
pub(crate) mod pipe;
#[cfg(any(feature = "go", feature = "ewn"))]
pub(crate) mod processes;
mod sigbus;
pub(super) mod truncation;
