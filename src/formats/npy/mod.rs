//! NumPy's `.npy` arrays.

pub(crate) mod writer;

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// A comment that follows the header of an array of mover and opponent stones. NumPy ignores it.
const MOVERS_MARK: &str = "# 1 is the mover";
