//! System calls that the standard library does not offer.

pub(crate) mod file_bytes;
pub(crate) mod map;
pub(crate) mod scratch;
mod sigbus;
#[cfg(all(feature = "cli", any(feature = "go", feature = "ewn")))]
pub(crate) mod signals;
