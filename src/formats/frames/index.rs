//! Lists all frames of a file, and finds the one that holds a byte of the content.

use std::ops::Range;

use super::frame::{Frame, Framing};
use super::peek::Peek;
use super::walk::{MAX_FRAME_BYTES, frame_at};
use super::{seek_table, xz};
use crate::error::Result;

pub(crate) struct FrameIndex {
    pub framing: Framing,
    frames: Vec<Frame>,
    /// The offset of each frame's content, and then the length of all content.
    starts: Vec<u64>,
}

impl FrameIndex {
    /// Indexes a file of `len` bytes. Returns `None` if it is not made of frames that follow each other.
    /// Small frames are joined up to `least_content` bytes, which keeps the index short.
    pub fn read(input: &mut impl Peek, len: u64, least_content: u64) -> Result<Option<FrameIndex>> {
        Ok(list_frames(input, len, least_content)?.map(|(framing, frames)| FrameIndex::new(framing, frames)))
    }

    pub fn new(framing: Framing, frames: Vec<Frame>) -> FrameIndex {
        let mut starts = vec![0u64];
        frames.iter().for_each(|frame| starts.push(starts[starts.len() - 1].saturating_add(frame.content_bytes)));
        FrameIndex { framing, frames, starts }
    }

    /// There is at least one frame.
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    pub fn content_bytes(&self) -> u64 {
        self.starts[self.frames.len()]
    }

    pub fn content_range(&self, frame: usize) -> Range<u64> {
        self.starts[frame]..self.starts[frame + 1]
    }

    /// Returns the number of the frame that holds the content at `offset`, or of the last one past the end.
    pub fn frame_at(&self, offset: u64) -> usize {
        self.starts[..self.frames.len()].partition_point(|&start| start <= offset) - 1
    }
}

fn list_frames(input: &mut impl Peek, len: u64, least_content: u64) -> Result<Option<(Framing, Vec<Frame>)>> {
    let mut frames = Vec::new();
    let framing = match input.peek(0, 2)? {
        [0x1F, 0x8B, ..] => Framing::Gzip,
        [b'B', b'Z', ..] => Framing::Bzip2,
        [0xFD, b'7', ..] => {
            let blocks = xz::blocks(input, len)?.unwrap_or_default();
            let is_one_stream = blocks.windows(2).all(|pair| pair[0].1.stored.end == pair[1].1.stored.start);
            let framing = blocks.first().filter(|_| is_one_stream).map(|&(framing, _)| framing);
            blocks.into_iter().for_each(|(_, block)| append(&mut frames, block, least_content));
            return Ok(framing.map(|framing| (framing, frames)));
        }
        _ => Framing::Zstd,
    };
    if framing == Framing::Zstd && seek_table::read(input, len, |frame| append(&mut frames, frame, least_content))? {
        return Ok((!frames.is_empty()).then_some((framing, frames)));
    }
    frames.clear();
    let mut start = 0;
    while let Some(frame) = frame_at(framing, input, start, MAX_FRAME_BYTES)? {
        start = frame.stored.end;
        append(&mut frames, frame, least_content);
    }
    Ok((start == len && !frames.is_empty()).then_some((framing, frames)))
}

/// Frames without content, such as the skippable ones of `pzstd`, always join a neighbour.
fn append(frames: &mut Vec<Frame>, next: Frame, least_content: u64) {
    let joins = |last: &&mut Frame| {
        last.content_bytes == 0
            || next.content_bytes == 0
            || last.is_exact && next.is_exact && last.content_bytes < least_content
    };
    match frames.last_mut().filter(joins) {
        Some(last) => {
            last.stored.end = next.stored.end;
            last.content_bytes += next.content_bytes;
            last.is_exact &= next.is_exact;
        }
        None => frames.push(next),
    }
}
