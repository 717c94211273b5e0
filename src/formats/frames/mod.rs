//! Compressed files that consist of frames, each of which can be decompressed alone.
//!
//! A frame is a zstd frame, a gzip member that records its length, a bzip2 stream or an xz block.

mod frame;
#[cfg(feature = "compression")]
mod index;
#[cfg(feature = "compression")]
mod peek;
#[cfg(feature = "compression")]
mod seek_table;
#[cfg(feature = "compression")]
mod walk;
#[cfg(feature = "compression")]
pub(crate) mod writer;
#[cfg(feature = "compression")]
pub(crate) mod xz;

#[cfg(feature = "compression")]
pub(crate) use frame::Frame;
pub(crate) use frame::FrameRange;
#[cfg(feature = "compression")]
pub(crate) use frame::Framing;
#[cfg(feature = "compression")]
pub(crate) use index::FrameIndex;
#[cfg(feature = "compression")]
pub(crate) use peek::{Peek, Window};
#[cfg(feature = "compression")]
pub(crate) use walk::{MAX_FRAME_BYTES, frame_at};
