//! The packed format, `.stones`. `docs/stones.md` specifies it.

pub(crate) mod block;
mod reader;
mod turns;
mod writer;

pub(crate) use reader::PackedReader;
pub(crate) use writer::PackedWriter;
