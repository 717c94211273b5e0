//! Where bytes come from: files, memory, pipes and decompressors.

#[cfg(feature = "compression")]
pub(super) mod decompress;
#[cfg(any(feature = "archives", feature = "parquet"))]
mod detached;
#[cfg(feature = "compression")]
mod lz4;
mod opened;
mod pipe;
mod region;
#[cfg(feature = "compression")]
pub(super) mod segments;
mod source;
mod stream;
pub(super) mod text;

pub(super) use opened::{HEAD_BYTES, Opened, fill};
pub(super) use region::{Chunk, Region};
pub(super) use source::Source;
pub(super) use stream::Stream;
