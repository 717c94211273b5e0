//! Finds the end of a zstd frame, gzip member or bzip2 stream without decompressing it.
//!
//! Nothing here reports damage. Bytes that are not recognised are left to the decompressor.

use super::frame::{Frame, Framing};
use super::peek::Peek;
use crate::error::Result;

/// The search for the end of a frame gives up here, so that a file of one frame is not read twice.
pub(crate) const MAX_FRAME_BYTES: u64 = 64 << 20;

/// The subfield of a gzip header that holds the length of the member, as in the mgzip format.
pub(super) const GZIP_LENGTH_FIELD: [u8; 2] = *b"IG";
/// In BGZF this subfield holds the length less one.
const BGZF_LENGTH_FIELD: [u8; 2] = *b"BC";

/// Returns the frame that starts at `start`, if it is whole and has at most `limit` bytes.
pub(crate) fn frame_at(framing: Framing, input: &mut impl Peek, start: u64, limit: u64) -> Result<Option<Frame>> {
    let frame = match framing {
        Framing::Zstd => zstd_frame(input, start, limit)?,
        Framing::Gzip => gzip_member(input, start, limit)?,
        Framing::Bzip2 => bzip2_stream(input, start, limit)?,
        // Only the index at the end of an xz stream is sure to have the lengths.
        Framing::Xz { .. } => None,
    };
    let Some(frame) = frame.filter(|frame| frame.stored.end - start <= limit) else { return Ok(None) };
    Ok(input.array::<1>(frame.stored.end - 1)?.map(|_| frame))
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// Follows the block headers of RFC 8878, section 3.1.
fn zstd_frame(input: &mut impl Peek, start: u64, limit: u64) -> Result<Option<Frame>> {
    const MAX_HEADER_BYTES: usize = 18;
    const MAX_BLOCK_BYTES: u64 = 128 << 10;
    const REPEATED_BYTE_BLOCK: u64 = 1;
    let header = input.peek(start, MAX_HEADER_BYTES)?;
    let flags = match *header {
        [0x28, 0xB5, 0x2F, 0xFD, flags, ..] => usize::from(flags),
        [0x50..=0x5F, 0x2A, 0x4D, 0x18, a, b, c, d, ..] => {
            let stored = start..start + 8 + little_endian(&[a, b, c, d]);
            return Ok(Some(Frame { stored, content_bytes: 0, is_exact: true }));
        }
        _ => return Ok(None),
    };
    let (single_segment, has_checksum) = (flags & 0x20 != 0, flags & 4 != 0);
    let size_at = 5 + usize::from(!single_segment) + [0, 1, 2, 4][flags & 3];
    let size_bytes = [usize::from(single_segment), 2, 4, 8][flags >> 6];
    let Some(size) = header.get(size_at..size_at + size_bytes) else { return Ok(None) };
    let recorded = (size_bytes > 0).then(|| little_endian(size) + if size_bytes == 2 { 256 } else { 0 });

    let (mut end, mut most_content) = (start + (size_at + size_bytes) as u64, 0);
    while end - start <= limit
        && let Some(block) = input.array::<3>(end)?
    {
        let block = little_endian(&block);
        end += 3 + if block >> 1 & 3 == REPEATED_BYTE_BLOCK { 1 } else { block >> 3 };
        most_content += MAX_BLOCK_BYTES;
        if block & 1 == 1 {
            let recorded = recorded.filter(|&recorded| recorded <= most_content);
            let stored = start..end + if has_checksum { 4 } else { 0 };
            return Ok(Some(Frame {
                stored,
                content_bytes: recorded.unwrap_or(most_content),
                is_exact: recorded.is_some(),
            }));
        }
    }
    Ok(None)
}

/// A gzip member has no length of its own, but BGZF and mgzip put one in the header's extra field.
fn gzip_member(input: &mut impl Peek, start: u64, limit: u64) -> Result<Option<Frame>> {
    const HAS_EXTRA_FIELD: u8 = 4;
    const SHORTEST_MEMBER: u64 = 20;
    let Some([0x1F, 0x8B, _, flags, .., low, high]) = input.array::<12>(start)? else { return Ok(None) };
    if flags & HAS_EXTRA_FIELD == 0 {
        return Ok(None);
    }
    let extra_bytes = little_endian(&[low, high]) as usize;
    let mut fields = input.peek(start + 12, extra_bytes)?.get(..extra_bytes).unwrap_or_default();
    let len = loop {
        let &[first, second, low, high, ref rest @ ..] = fields else { return Ok(None) };
        let Some((value, rest)) = rest.split_at_checked(little_endian(&[low, high]) as usize) else { return Ok(None) };
        match ([first, second], value.len()) {
            (BGZF_LENGTH_FIELD, 2) => break little_endian(value) + 1,
            (GZIP_LENGTH_FIELD, 4) => break little_endian(value),
            _ => fields = rest,
        }
    };
    if !(SHORTEST_MEMBER..=limit).contains(&len) {
        return Ok(None);
    }
    // No checksum covers the length, so it counts only if it leads to the next member or to the end.
    Ok(match *input.peek(start + len - 4, 7)? {
        [a, b, c, d] | [a, b, c, d, 0x1F, 0x8B, 8, ..] => {
            Some(Frame { stored: start..start + len, content_bytes: little_endian(&[a, b, c, d]), is_exact: true })
        }
        _ => None,
    })
}

/// A bzip2 stream ends where the next begins: at `BZh`, a digit, and the 48-bit magic number of a block.
fn bzip2_stream(input: &mut impl Peek, start: u64, limit: u64) -> Result<Option<Frame>> {
    const BLOCK_MAGIC: &[u8] = b"1AY&SY";
    const SIGNATURE_BYTES: usize = 4 + BLOCK_MAGIC.len();
    const SEARCH_BYTES: usize = 64 << 10;
    let Some([b'B', b'Z', b'h', level @ b'1'..=b'9']) = input.array(start)? else { return Ok(None) };
    let frame =
        |end| Some(Frame { stored: start..end, content_bytes: u64::from(level - b'0') * 100_000, is_exact: false });
    let mut from = start + 4;
    while from - start <= limit {
        let bytes = input.peek(from, SEARCH_BYTES)?;
        let next = memchr::memmem::find_iter(bytes, BLOCK_MAGIC)
            .find(|&at| matches!(bytes[..at], [.., b'B', b'Z', b'h', b'1'..=b'9']));
        match next {
            Some(at) => return Ok(frame(from + at as u64 - 4)),
            None if bytes.len() < SEARCH_BYTES => return Ok(frame(from + bytes.len() as u64)),
            None => from += (bytes.len() - SIGNATURE_BYTES) as u64,
        }
    }
    Ok(None)
}
