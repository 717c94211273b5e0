//! Where to cut a `.stones` file: at blocks, whose headers have the board numbers.

use super::content::Content;
use super::split::Part;
use super::storage::FileRef;
use crate::error::Result;
use crate::formats::Resume;
use crate::formats::packed::block::{BLOCK_BYTES, Block, HEADER_BYTES, Header};

/// Returns parts of about `bytes` each, or `None` if the file is damaged where they would begin or end.
pub(super) fn parts(content: &dyn Content, file: &FileRef, head: &[u8], bytes: u64) -> Result<Option<Vec<Part>>> {
    let block = BLOCK_BYTES as u64;
    let tail = content.read((file.bytes - 1) / block * block..file.bytes)?;
    let (Ok(first), Ok(last)) = (Block::parse(head), Block::parse(&tail)) else { return Ok(None) };
    let (mut parts, mut before) = (Vec::new(), 0);
    let (mut start, step) = (0, (bytes / block).max(1) * block);
    while start < file.bytes {
        let end = content.next_frame_start(start, bytes).map_or(start + step, |next| next.next_multiple_of(block));
        let end = end.min(file.bytes);
        let next =
            if end < file.bytes { content.read(end..file.bytes.min(end + HEADER_BYTES as u64))? } else { Vec::new() };
        let until = next.first_chunk().map_or(last.header.end(), |header| Header::peek(header).first);
        if !(before..=last.header.end()).contains(&until) {
            return Ok(None);
        }
        let resume = Resume::Packed { block: start / block, boards_before: before, last: end == file.bytes };
        parts.push(Part {
            start,
            end,
            resume: Some(resume),
            boards: Some(until - before),
            sides: Some(first.header.sides),
            ..Part::whole(file)
        });
        (start, before) = (end, until);
    }
    Ok(Some(parts))
}
