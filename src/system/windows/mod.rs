//! Windows.

pub(crate) mod files;
pub(crate) mod limits;
pub(crate) mod output;
pub(crate) mod pipe;
#[cfg(any(feature = "go", feature = "ewn"))]
pub(crate) mod processes;
pub(super) mod truncation;
