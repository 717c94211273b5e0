//! Random access to the content of a compressed file of many frames.

use std::io::{self, Read};
use std::sync::{Arc, Mutex};

use crate::error::Result;
use crate::formats::frames::{FrameIndex, Window};
use crate::input::{FrameBounds, decompress_frames};
use crate::pipeline::lock;
use crate::system::file_bytes::FileBytes;

/// A larger frame takes too long to decompress for one board.
const MAX_FRAME_CONTENT: u64 = 8 << 20;
const CACHE_BYTES: u64 = 16 << 20;
const MAX_CACHED_FRAMES: u64 = 256;
const HEADER_REQUEST_BYTES: usize = 4 << 10;

/// A frame's number and content.
type Cached = (usize, Arc<Vec<u8>>);

pub(super) struct FrameCache {
    file: FileBytes,
    index: FrameIndex,
    /// Frame `n` can only be in slot `n % slots.len()`, so neighbouring frames do not displace each other.
    slots: Vec<Mutex<Option<Cached>>>,
}

impl FrameCache {
    /// Returns `None` unless the file consists of small frames that record their lengths.
    pub fn new(file: FileBytes) -> Result<Option<FrameCache>> {
        let read = |range: std::ops::Range<u64>| Ok(file.read(range.start, (range.end - range.start) as usize)?.into());
        let index = FrameIndex::read(&mut Window::new(file.len(), HEADER_REQUEST_BYTES, read), file.len(), 0)?;
        let Some(index) = index.filter(|index| index.frames().iter().all(|frame| frame.is_exact)) else {
            return Ok(None);
        };
        let largest = index.frames().iter().map(|frame| frame.content_bytes).max().unwrap_or(0);
        Ok((1..=MAX_FRAME_CONTENT).contains(&largest).then(|| {
            let slots = (0..MAX_CACHED_FRAMES.min(CACHE_BYTES / largest)).map(|_| Mutex::default()).collect();
            FrameCache { file, index, slots }
        }))
    }

    pub fn content_bytes(&self) -> u64 {
        self.index.content_bytes()
    }

    /// Returns `len` bytes of the content from `offset`, or as many as there are.
    pub fn read(&self, mut offset: u64, len: usize) -> Result<Vec<u8>> {
        let (end, mut bytes) = (self.content_bytes().min(offset + len as u64), Vec::new());
        while offset < end {
            let number = self.index.frame_at(offset);
            let range = self.index.content_range(number);
            let until = range.end.min(end);
            bytes.extend_from_slice(
                &self.frame(number)?[(offset - range.start) as usize..(until - range.start) as usize],
            );
            offset = until;
        }
        Ok(bytes)
    }

    fn frame(&self, number: usize) -> Result<Arc<Vec<u8>>> {
        let slot = &self.slots[number % self.slots.len()];
        if let Some((_, content)) = lock(slot).as_ref().filter(|(cached, _)| *cached == number) {
            return Ok(content.clone());
        }
        let content = self.decompress(number);
        self.file.check_intact()?;
        Ok(lock(slot).insert((number, Arc::new(content?))).1.clone())
    }

    fn decompress(&self, number: usize) -> io::Result<Vec<u8>> {
        let frame = &self.index.frames()[number];
        let stored = self.file.read(frame.stored.start, (frame.stored.end - frame.stored.start) as usize)?;
        let bounds = FrameBounds { content_bytes: Some(frame.content_bytes), ends_file: false };
        let mut decoder = decompress_frames(self.index.framing, Box::new(&stored[..]), bounds)?;
        let mut content = vec![0; frame.content_bytes as usize];
        decoder.read_exact(&mut content)?;
        // The checksum comes after the content.
        decoder.read_to_end(&mut content).map(|_| content)
    }
}
