//! Decompresses deflate and gzip streams.
//!
//! One gzip stream can only be decoded on one core, so the decoder sets the speed of the whole run. ISA-L is
//! the fastest library, but needs autotools and an assembler to build. This decoder is about as fast, and the
//! `one-stream` benchmark times it beside ISA-L and zlib-rs. The tests check it against zlib-rs.

mod bits;
mod codes;
mod gzip;
mod huffman;
mod inflate;
#[cfg(test)]
mod tests;
mod window;

pub(crate) use gzip::GzipDecoder;
#[cfg(feature = "archives")]
pub(crate) use inflate::Inflater;
