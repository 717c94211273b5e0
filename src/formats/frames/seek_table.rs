//! The table of frames that ends a file in zstd's seekable format. To `zstd` it is a skippable frame.

use super::frame::Frame;
use super::peek::Peek;
use crate::error::Result;

const FRAME_MAGIC: [u8; 4] = 0x184D_2A5E_u32.to_le_bytes();
const FOOTER_MAGIC: [u8; 4] = 0x8F92_EAB1_u32.to_le_bytes();
const HEADER_BYTES: u64 = 8;
const FOOTER_BYTES: u64 = 9;
const HAS_CHECKSUMS: u8 = 0x80;

/// Returns the table for frames with these stored and content lengths, or nothing if the format cannot hold so many.
pub(super) fn encode(lengths: &[[u32; 2]]) -> Vec<u8> {
    const MAX_FRAMES: usize = 1 << 27;
    if lengths.len() > MAX_FRAMES {
        return Vec::new();
    }
    let mut table = FRAME_MAGIC.to_vec();
    table.extend(((size_of_val(lengths) as u64 + FOOTER_BYTES) as u32).to_le_bytes());
    table.extend(lengths.as_flattened().iter().flat_map(|len| len.to_le_bytes()));
    table.extend((lengths.len() as u32).to_le_bytes());
    table.push(0);
    table.extend(FOOTER_MAGIC);
    table
}

/// Calls `visit` with each frame in the table of a file of `len` bytes. Returns whether there is a table and it
/// covers the file, which that of the last of several joined files does not.
pub(super) fn read(input: &mut impl Peek, len: u64, mut visit: impl FnMut(Frame)) -> Result<bool> {
    let Some([a, b, c, d, flags, magic @ ..]) = input.array::<9>(len.saturating_sub(FOOTER_BYTES))? else {
        return Ok(false);
    };
    let (count, entry_bytes) =
        (u64::from(u32::from_le_bytes([a, b, c, d])), if flags & HAS_CHECKSUMS == 0 { 8 } else { 12 });
    let Some(table_at) = len.checked_sub(HEADER_BYTES + count * entry_bytes + FOOTER_BYTES) else { return Ok(false) };
    if magic != FOOTER_MAGIC || input.array(table_at)? != Some(FRAME_MAGIC) {
        return Ok(false);
    }
    let mut start = 0;
    for index in 0..count {
        let Some([a, b, c, d, content @ ..]) = input.array::<8>(table_at + HEADER_BYTES + index * entry_bytes)? else {
            return Ok(false);
        };
        let end = start + u64::from(u32::from_le_bytes([a, b, c, d]));
        visit(Frame { stored: start..end, content_bytes: u32::from_le_bytes(content).into(), is_exact: true });
        start = end;
    }
    Ok(start == table_at)
}
