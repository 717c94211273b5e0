//! NumPy's `.npy` arrays, KataGo's packed planes among them.

#[cfg(feature = "archives")]
pub(crate) mod archive;
mod cells;
mod dtype;
pub(crate) mod header;
mod katago;
pub(crate) mod plan;
mod reader;
pub(crate) mod writer;

pub(crate) use katago::ARRAY_NAME as KATAGO_ARRAY;
pub(crate) use reader::{Array, NpyReader};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// A comment that follows the header of an array of mover and opponent stones. NumPy ignores it.
const MOVERS_MARK: &str = "# 1 is the mover";
