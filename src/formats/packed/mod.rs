//! The packed format, `.stones`. `docs/stones.md` specifies it.

pub(crate) mod block;
mod reader;
#[cfg(feature = "cli")]
mod writer;

pub(crate) use reader::PackedReader;
#[cfg(feature = "cli")]
pub(crate) use writer::PackedWriter;
