//! Decompresses bzip2 streams.
//!
//! The libraries undo the Burrows-Wheeler transform one byte after another, with a cache miss for each. This decoder
//! follows many parts of a block at once. The `many-frames` benchmark times it beside the `bzip2` crate, and the tests
//! check it against that crate.

mod bits;
mod block;
mod huffman;
mod stream;
#[cfg(test)]
mod tests;
mod transform;

pub(crate) use stream::Bzip2Decoder;
