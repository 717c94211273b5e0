//! Where to cut a `.games` file: at blocks, whose headers count the games and moves before them.

use super::split::Part;
use super::storage::{FileRef, Storage};
use crate::board::Sides;
use crate::error::Result;
use crate::formats::Resume;
use crate::formats::games::{HEADER_BYTES, Header, Progress, UNIT_BYTES};
use crate::settings::Positions;

/// Returns parts of about `bytes` each, or `None` if the file is damaged where they would begin or end.
pub(super) fn parts(
    storage: &dyn Storage,
    file: &FileRef,
    bytes: u64,
    positions: Positions,
) -> Result<Option<Vec<Part>>> {
    let read = |offset: u64| storage.read(&file.path, offset..file.bytes.min(offset + HEADER_BYTES as u64));
    let (mut parts, mut before, unit) = (Vec::new(), Progress::default(), UNIT_BYTES as u64);
    loop {
        let start = before.units * unit;
        // The part ends with the block that holds its last wanted byte.
        let wanted_end = file.bytes.min(start.saturating_add((bytes / unit).max(1) * unit));
        let Some(header) = Header::find((wanted_end - 1) / unit, read)? else { return Ok(None) };
        let (after, end) = (header.after(), header.before.units * unit + header.len as u64);
        if !header.before.can_follow(before) || end > file.bytes || header.last != (end == file.bytes) {
            return Ok(None);
        }
        parts.push(Part {
            start,
            end,
            resume: Some(Resume::Games { before, last: header.last }),
            boards: after.boards(positions).zip(before.boards(positions)).map(|(after, before)| after - before),
            sides: Some(Sides::Colors),
            ..Part::whole(file)
        });
        if header.last {
            return Ok(Some(parts));
        }
        before = after;
    }
}
