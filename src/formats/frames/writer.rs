//! Compresses one frame at a time, in forms that `zstd` and `gzip` read as one file.

use std::io::{self, Write};

use flate2::GzBuilder;

use super::seek_table;
use super::walk::GZIP_LENGTH_FIELD;

/// The default of 6 takes three times as long, for a few percent.
const GZIP_LEVEL: u32 = 4;
/// The fixed header, the length of the extra field, and the subfield's name and length come before it.
const GZIP_LENGTH_AT: usize = 16;

pub(crate) enum FrameEncoder {
    Gzip,
    Zstd(zstd::bulk::Compressor<'static>),
}

impl FrameEncoder {
    pub fn gzip() -> io::Result<FrameEncoder> {
        Ok(FrameEncoder::Gzip)
    }

    pub fn zstd() -> io::Result<FrameEncoder> {
        let mut compressor = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
        compressor.include_checksum(true)?;
        Ok(FrameEncoder::Zstd(compressor))
    }

    /// Replaces `frame` with the compressed `content`.
    pub fn encode(&mut self, content: &[u8], frame: &mut Vec<u8>) -> io::Result<()> {
        frame.clear();
        match self {
            FrameEncoder::Zstd(compressor) => {
                frame.reserve(zstd::zstd_safe::compress_bound(content.len()));
                compressor.compress_to_buffer(content, frame)?;
            }
            FrameEncoder::Gzip => {
                let extra = [&GZIP_LENGTH_FIELD[..], &4u16.to_le_bytes(), &[0; 4]].concat();
                let mut member = GzBuilder::new().extra(extra).write(&mut *frame, flate2::Compression::new(GZIP_LEVEL));
                member.write_all(content)?;
                member.finish()?;
                let len = frame.len() as u32;
                frame[GZIP_LENGTH_AT..][..4].copy_from_slice(&len.to_le_bytes());
            }
        }
        Ok(())
    }

    /// Returns what follows the last frame, given the stored and the content length of each.
    pub fn trailer(&self, lengths: &[[u32; 2]]) -> Vec<u8> {
        match self {
            FrameEncoder::Gzip => Vec::new(),
            FrameEncoder::Zstd(_) => seek_table::encode(lengths),
        }
    }
}
