//! System calls that the standard library does not offer, and all that differs between systems.
//!
//! `unix` and `windows` have the same items, and `os` is the one that applies.

pub(crate) mod file_bytes;
pub(crate) mod map;
#[cfg(any(feature = "archives", feature = "parquet"))]
pub(crate) mod panics;
pub(crate) mod scratch;
pub(crate) mod threads;
#[cfg(unix)]
pub(crate) mod unix;
#[cfg(windows)]
pub(crate) mod windows;

#[cfg(unix)]
pub(crate) use unix as os;
#[cfg(windows)]
pub(crate) use windows as os;

#[cfg(not(any(unix, windows)))]
compile_error!("stonecount needs a Unix-like system or Windows");

/// What all names of one file share: its device and its number there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FileId(u64, u64);
