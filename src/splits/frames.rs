//! Where to cut a compressed file of many frames: at the first board that begins in a frame.
//!
//! The content is planned as if it were a file of its own, and its parts are then mapped to frames.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::Mutex;

use rayon::prelude::*;

use super::content::{Content, Request};
use super::split::Part;
use super::storage::{FileRef, Storage};
use crate::error::{ErrorKind, Result};
use crate::formats::Resume;
use crate::formats::frames::{Frame, FrameIndex, FrameRange, Framing, Window};
use crate::input::detect::COMPRESSED_ENDINGS;
use crate::input::{FrameBounds, decompress_frames};
use crate::pipeline::lock;
use crate::system::threads::thread_pool;

/// The frames, spread over the file, that must be equally long before all are taken to be.
const SAMPLED_FRAMES: usize = 4;
/// Smaller frames are joined in the index, unless the splits are smaller still.
const INDEXED_CONTENT_BYTES: u64 = 1 << 20;
/// What is read at each frame header. A request to a remote store takes as long as megabytes do.
const LOCAL_REQUEST_BYTES: usize = 8 << 10;
const REMOTE_REQUEST_BYTES: usize = 4 << 20;

/// Plans the parts of a decompressed file, or returns `None` if it cannot be cut.
pub(super) type PlanContent<'a> = &'a dyn Fn(&dyn Content, &FileRef) -> Result<Option<Vec<Part>>>;

pub(super) struct FramePlanner<'a> {
    pub storage: &'a dyn Storage,
    pub file: &'a FileRef,
    pub request: Request<'a>,
}

impl FramePlanner<'_> {
    /// Returns `None` if the file is to go whole. So does a damaged one, whose reader will report the damage.
    pub fn parts(&self, plan_content: PlanContent) -> Result<Option<Vec<Part>>> {
        let read = |range| self.request.cancel.check().and_then(|()| self.storage.read(&self.file.path, range));
        let request_bytes = if self.file.is_local() { LOCAL_REQUEST_BYTES } else { REMOTE_REQUEST_BYTES };
        let mut window = Window::new(self.file.bytes, request_bytes, read);
        let index = FrameIndex::read(&mut window, self.file.bytes, INDEXED_CONTENT_BYTES.min(self.request.bytes))?;
        let Some(index) = index.filter(|index| index.frames().len() > 1) else { return Ok(None) };
        let frames = index.frames();
        if !self.request.scan
            && frames.len() > SAMPLED_FRAMES + 1
            && frames.iter().all(|frame| !frame.is_exact)
            && let Some(Some(assumed)) = unless_damaged(self.assume_lengths(&index))?
            && let Some(parts) = unless_damaged(self.cut(&assumed, plan_content))?
        {
            return Ok(parts);
        }
        let Some(index) = unless_damaged(self.measure_all(&index))? else { return Ok(None) };
        Ok(unless_damaged(self.cut(&index, plan_content))?.flatten())
    }

    /// Compressors give all frames but the last the same length. Returns the index that follows from this if a
    /// sample agrees. Each split checks the length of its own frames.
    fn assume_lengths(&self, index: &FrameIndex) -> Result<Option<FrameIndex>> {
        let mut frames = index.frames().to_vec();
        let last = frames.len() - 1;
        let sample = (0..SAMPLED_FRAMES).map(|number| &frames[(last - 1) * number / (SAMPLED_FRAMES - 1)]);
        let lengths = sample.map(|frame| self.measure(index.framing, frame)).collect::<Result<Vec<_>>>()?;
        frames.iter_mut().for_each(|frame| frame.content_bytes = lengths[0]);
        frames[last].content_bytes = self.measure(index.framing, &frames[last])?;
        Ok(lengths.iter().all(|&len| len == lengths[0]).then(|| FrameIndex::new(index.framing, frames)))
    }

    fn measure_all(&self, index: &FrameIndex) -> Result<FrameIndex> {
        let mut frames = index.frames().to_vec();
        if frames.iter().any(|frame| !frame.is_exact) {
            thread_pool(self.request.settings.threads)?.install(|| {
                frames.par_iter_mut().filter(|frame| !frame.is_exact).try_for_each(|frame| {
                    (frame.content_bytes, frame.is_exact) = (self.measure(index.framing, frame)?, true);
                    Result::<()>::Ok(())
                })
            })?;
        }
        Ok(FrameIndex::new(index.framing, frames))
    }

    fn measure(&self, framing: Framing, frame: &Frame) -> Result<u64> {
        Ok(io::copy(&mut self.open(framing, frame, None)?, &mut io::sink())?)
    }

    fn open(&self, framing: Framing, frame: &Frame, content_bytes: Option<u64>) -> Result<Box<dyn Read + Send>> {
        self.request.cancel.check()?;
        let stored = io::Cursor::new(self.storage.read(&self.file.path, frame.stored.clone())?);
        Ok(decompress_frames(framing, Box::new(stored), FrameBounds { content_bytes, ends_file: false })?)
    }

    fn cut(&self, index: &FrameIndex, plan_content: PlanContent) -> Result<Option<Vec<Part>>> {
        let name = &self.file.file;
        let stem = name.rsplit_once('.').filter(|(_, ending)| COMPRESSED_ENDINGS.contains(ending));
        let file = FileRef {
            file: stem.map_or(&**name, |(stem, _)| stem).into(),
            bytes: index.content_bytes(),
            ..self.file.clone()
        };
        let parts = plan_content(&Decompressed { planner: self, index, cursor: Mutex::new(None) }, &file)?;
        let is_assumed = index.frames().iter().any(|frame| !frame.is_exact);
        let in_frames = |part: Part| Part { assumed: part.assumed || is_assumed, ..self.in_frames(index, part) };
        Ok(parts.map(|parts| parts.into_iter().map(in_frames).collect()))
    }

    /// Turns a part of the content into one of the compressed file.
    fn in_frames(&self, index: &FrameIndex, part: Part) -> Part {
        let (first, next, frames) = (index.frame_at(part.start), index.frame_at(part.end), index.frames());
        let (content_start, is_last) = (index.content_range(first).start, part.end == index.content_bytes());
        let (stored_end, content_end) = if is_last {
            (frames[next].stored.end, part.end)
        } else {
            (frames[next].stored.start, index.content_range(next).start)
        };
        let range = FrameRange {
            framing: index.framing,
            stored: frames[first].stored.start..stored_end,
            content_bytes: content_end - content_start,
            skip: part.start - content_start,
            next_frame_end: if part.end > content_end { frames[next].stored.end } else { stored_end },
            overhang: part.end - content_end,
        };
        Part {
            source: self.file.clone(),
            // The parts must cover the file, with any header before the frames and any index after them.
            start: if part.start == 0 { 0 } else { range.stored.start },
            end: if is_last { self.file.bytes } else { stored_end },
            resume: part.resume.map(|content| Resume::Frames { frames: range, content: Box::new(content) }),
            ..part
        }
    }
}

fn unless_damaged<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::Data => Ok(None),
        result => result.map(Some),
    }
}

/// The decompressed content of one file.
struct Decompressed<'a> {
    planner: &'a FramePlanner<'a>,
    index: &'a FrameIndex,
    /// The offset that the last read has reached and the rest of its frame, so that a scan decompresses
    /// each frame only once.
    cursor: Mutex<Option<(u64, Box<dyn Read + Send>)>>,
}

impl Content for Decompressed<'_> {
    fn read(&self, range: Range<u64>) -> Result<Vec<u8>> {
        let (mut bytes, mut cursor, mut offset) = (Vec::new(), lock(&self.cursor), range.start);
        while offset < range.end.min(self.index.content_bytes()) {
            let number = self.index.frame_at(offset);
            let (frame, content) = (&self.index.frames()[number], self.index.content_range(number));
            let (reached, mut rest) = match cursor.take() {
                Some((reached, rest)) if (content.start..=offset).contains(&reached) => (reached, rest),
                _ => (content.start, self.planner.open(self.index.framing, frame, Some(frame.content_bytes))?),
            };
            io::copy(&mut (&mut rest).take(offset - reached), &mut io::sink())?;
            offset += (&mut rest).take(range.end.min(content.end) - offset).read_to_end(&mut bytes)? as u64;
            if offset < content.end {
                *cursor = Some((offset, rest));
            } else {
                // Only a read past the end shows that a frame is too long.
                io::copy(&mut rest, &mut io::sink())?;
            }
        }
        Ok(bytes)
    }

    fn next_frame_start(&self, after: u64, bytes: u64) -> Option<u64> {
        let wanted = self.index.content_range(self.index.frame_at(after)).start.saturating_add(bytes.max(1));
        Some(self.index.content_range(self.index.frame_at(wanted - 1)).end)
    }
}
