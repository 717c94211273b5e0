//! Lists the blocks of an xz file from the index at the end of each of its streams.

use super::frame::{Frame, Framing};
use super::peek::Peek;
use crate::error::Result;

/// The length of a stream's header, and of its footer.
const HEADER_BYTES: u64 = 12;
/// This is room for over a million blocks.
const MAX_INDEX_BYTES: u64 = 8 << 20;
const MAX_BLOCKS: usize = 1 << 20;

/// Returns the header of a stream whose blocks have the given kind of checksum.
pub(crate) fn stream_header(check: u8) -> [u8; HEADER_BYTES as usize] {
    let [a, b, c, d] = crc32fast::hash(&[0, check]).to_le_bytes();
    [0xFD, b'7', b'z', b'X', b'Z', 0, 0, check, a, b, c, d]
}

/// Returns the blocks of a file of `len` bytes, in order. Returns `None` unless all else in the file is sound.
pub(crate) fn blocks(input: &mut impl Peek, len: u64) -> Result<Option<Vec<(Framing, Frame)>>> {
    let (mut blocks, mut end) = (Vec::new(), len);
    while end > 0 {
        let Some(footer_at) = end.checked_sub(HEADER_BYTES) else { return Ok(None) };
        let Some(footer) = input.array(footer_at)? else { return Ok(None) };
        // Streams may be padded, which is rare enough to be read on one core.
        let Some((check, index_bytes)) = parse_footer(footer) else { return Ok(None) };
        let Some(index_at) = footer_at.checked_sub(index_bytes) else { return Ok(None) };
        let index = input.peek(index_at, index_bytes as usize)?.get(..index_bytes as usize);
        let Some(lengths) = index.and_then(parse_index) else { return Ok(None) };
        end = index_at;
        for (stored_bytes, content_bytes) in lengths.into_iter().rev() {
            let Some(start) = end.checked_sub(stored_bytes).filter(|_| blocks.len() < MAX_BLOCKS) else {
                return Ok(None);
            };
            blocks.push((Framing::Xz { check }, Frame { stored: start..end, content_bytes, is_exact: true }));
            end = start;
        }
        if end < HEADER_BYTES || input.array(end - HEADER_BYTES)? != Some(stream_header(check)) {
            return Ok(None);
        }
        end -= HEADER_BYTES;
    }
    blocks.reverse();
    Ok(Some(blocks))
}

/// Returns the kind of checksum and the length of the index.
fn parse_footer(footer: [u8; HEADER_BYTES as usize]) -> Option<(u8, u64)> {
    let [_, _, _, _, a, b, c, d, 0, check, b'Y', b'Z'] = footer else { return None };
    let index_bytes = (u64::from(u32::from_le_bytes([a, b, c, d])) + 1) * 4;
    let is_sound = footer[..4] == crc32fast::hash(&footer[4..10]).to_le_bytes() && index_bytes <= MAX_INDEX_BYTES;
    is_sound.then_some((check, index_bytes))
}

/// Returns the stored length, with padding, and the content length of each block.
fn parse_index(index: &[u8]) -> Option<Vec<(u64, u64)>> {
    let (body, checksum) = index.split_last_chunk()?;
    let mut rest = body.strip_prefix(&[0]).filter(|_| *checksum == crc32fast::hash(body).to_le_bytes())?;
    let count = take_number(&mut rest)?;
    let block = |_| Some((take_number(&mut rest)?.next_multiple_of(4), take_number(&mut rest)?));
    let lengths = (0..count).map(block).collect::<Option<Vec<_>>>()?;
    (rest.len() < 4 && rest.iter().all(|&byte| byte == 0)).then_some(lengths)
}

/// Takes off a number of seven bits a byte. Six bytes hold any real length, and their sums cannot wrap.
fn take_number(bytes: &mut &[u8]) -> Option<u64> {
    let len = bytes.iter().take(6).position(|&byte| byte < 0x80)? + 1;
    Some(bytes.split_off(..len)?.iter().rev().fold(0, |number, &byte| number << 7 | u64::from(byte & 0x7F)))
}
