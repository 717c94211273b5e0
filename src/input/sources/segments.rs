//! Cuts a compressed input into segments of whole frames, which threads can decompress at the same time.
//!
//! The cuts depend on the input alone, so a damaged frame gives the same bytes and the same error for
//! any number of threads.

use std::io::{self, Read};
use std::iter::Peekable;
use std::ops::Range;

use super::decompress::{self, FrameBounds};
use super::region::Region;
use super::stream::{Ended, Stream};
use crate::error::{Error, Result};
use crate::formats::frames::{Frame, Framing, MAX_FRAME_BYTES, Peek, Window, frame_at, xz};
use crate::input::context::Context;
use crate::input::detect::Codec;

/// A segment is closed at either of these lengths, beside which starting a decompressor costs little.
const SEGMENT_CONTENT_BYTES: u64 = 4 << 20;
const SEGMENT_STORED_BYTES: u64 = 256 << 10;
/// A frame from a pipe is held in memory until it is decompressed.
const MAX_PIPED_FRAME_BYTES: u64 = 8 << 20;
const HEADER_REQUEST_BYTES: usize = 4 << 10;
const PIPE_REQUEST_BYTES: usize = 64 << 10;

/// What frame headers tell of the length of the content up to some point.
#[derive(Clone, Copy, Default)]
pub(in crate::input) struct Extent {
    pub recorded_bytes: u64,
    /// The number of frames that do not record their length.
    pub unsized_frames: u64,
}

/// A segment whose compressed bytes can be read any number of times.
#[derive(Clone)]
pub(in crate::input) struct StoredFrames<'a> {
    framing: Framing,
    region: Region<'a>,
    bounds: FrameBounds,
}

impl<'a> StoredFrames<'a> {
    pub fn open(&self) -> Stream<'a> {
        or_failure(decompress::frames(self.framing, Box::new(self.region.clone()), self.bounds))
    }
}

pub(in crate::input) struct Segment<'a> {
    pub content: Stream<'a>,
    /// The bytes that have been read from `content`.
    pub bytes_read: u64,
    /// `None` for the rest of an input in which no more frames were found.
    pub frames: Option<StoredFrames<'a>>,
    /// The compressed bytes that are in memory.
    pub held_bytes: usize,
    pub extent: Range<Extent>,
    pub is_last: bool,
}

/// A decompressed input. It can be read in order, or taken apart into its segments.
pub(in crate::input) struct Segments<'a> {
    pub current: Segment<'a>,
    pub rest: Splitter<'a>,
}

impl Read for Segments<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let len = self.current.content.read(buffer)?;
            self.current.bytes_read += len as u64;
            if len > 0 || buffer.is_empty() || self.current.is_last {
                return Ok(len);
            }
            self.current = self.rest.next_segment();
        }
    }
}

pub(in crate::input) struct Splitter<'a> {
    context: &'a Context,
    codec: Codec,
    input: Compressed<'a>,
    extent: Extent,
}

/// The part of the input that is in no segment yet.
enum Compressed<'a> {
    Stored(Region<'a>),
    Piped(Lookahead<'a>),
    /// A whole xz file, and its remaining blocks.
    Indexed(Region<'a>, Peekable<std::vec::IntoIter<(Framing, Frame)>>),
}

impl<'a> Splitter<'a> {
    pub fn of_region(context: &'a Context, codec: Codec, region: Region<'a>) -> Self {
        let blocks = (codec == Codec::Xz).then(|| xz::blocks(&mut window(&region), region.len()).ok()?).flatten();
        let input = match blocks {
            Some(blocks) if blocks.len() > 1 => Compressed::Indexed(region, blocks.into_iter().peekable()),
            _ => Compressed::Stored(region),
        };
        Splitter { context, codec, input, extent: Extent::default() }
    }

    pub fn of_stream(context: &'a Context, codec: Codec, stream: Stream<'a>) -> Self {
        let input = Compressed::Piped(Lookahead { stream, held: Vec::new(), end: None });
        Splitter { context, codec, input, extent: Extent::default() }
    }

    /// Returns the next segment. It must not be called after the last.
    pub fn next_segment(&mut self) -> Segment<'a> {
        let wanted = self.context.settings.chunk_bytes.map_or(SEGMENT_CONTENT_BYTES, |len| len as u64);
        let mut group = Group { wanted, stored_bytes: 0, content_bytes: 0, extent: self.extent };
        let (mut held_bytes, framing) = (0, self.codec.framing());
        let frames = match &mut self.input {
            Compressed::Stored(region) => {
                framing.filter(|&framing| group.walk(framing, &mut window(region), MAX_FRAME_BYTES)).map(|framing| {
                    let front = region.split_off_front(group.stored_bytes);
                    (framing, front, region.len() == 0)
                })
            }
            Compressed::Piped(input) => {
                framing.filter(|&framing| group.walk(framing, input, MAX_PIPED_FRAME_BYTES)).map(|framing| {
                    held_bytes = group.stored_bytes as usize;
                    let rest = input.held.split_off(held_bytes);
                    let front = Region::owned(self.context, std::mem::replace(&mut input.held, rest));
                    (framing, front, input.peek(0, 1).is_ok_and(<[u8]>::is_empty))
                })
            }
            Compressed::Indexed(file, blocks) => blocks.next().map(|(framing, first)| {
                group.add(&first);
                // A gap is the end of one stream and the start of another.
                while let Some((_, block)) = blocks.next_if(|(_, block)| {
                    !group.is_full() && block.stored.start == first.stored.start + group.stored_bytes
                }) {
                    group.add(&block);
                }
                let mut rest = file.clone();
                rest.split_off_front(first.stored.start);
                (framing, rest.split_off_front(group.stored_bytes), blocks.peek().is_none())
            }),
        };
        let extent = std::mem::replace(&mut self.extent, group.extent)..group.extent;
        let Some((framing, region, is_last)) = frames else {
            let content = or_failure(decompress::decoder(self.codec, self.take_rest()));
            return Segment { content, bytes_read: 0, frames: None, held_bytes, extent, is_last: true };
        };
        let content_bytes = matches!(framing, Framing::Xz { .. }).then_some(group.content_bytes);
        let frames = StoredFrames { framing, region, bounds: FrameBounds { content_bytes, ends_file: is_last } };
        Segment { content: frames.open(), bytes_read: 0, frames: Some(frames), held_bytes, extent, is_last }
    }

    fn take_rest(&mut self) -> Stream<'a> {
        match &mut self.input {
            Compressed::Stored(region) | Compressed::Indexed(region, _) => Box::new(region.clone()),
            Compressed::Piped(input) => {
                let held = io::Cursor::new(std::mem::take(&mut input.held));
                match input.end.take() {
                    Some(end) => Box::new(held.chain(Ended(end.err()))),
                    None => Box::new(held.chain(std::mem::replace(&mut input.stream, Box::new(io::empty())))),
                }
            }
        }
    }
}

/// The frames that are being gathered into a segment.
struct Group {
    wanted: u64,
    stored_bytes: u64,
    content_bytes: u64,
    extent: Extent,
}

impl Group {
    fn is_full(&self) -> bool {
        self.content_bytes >= self.wanted || self.stored_bytes >= SEGMENT_STORED_BYTES
    }

    fn add(&mut self, frame: &Frame) {
        self.stored_bytes += frame.stored.end - frame.stored.start;
        self.content_bytes += frame.content_bytes;
        if frame.is_exact {
            self.extent.recorded_bytes += frame.content_bytes;
        } else {
            self.extent.unsized_frames += 1;
        }
    }

    /// Adds frames from the start of `input`, and returns whether there are any. A read error only ends the
    /// walk, since the decompressor meets it again at the right place in the output.
    fn walk(&mut self, framing: Framing, input: &mut impl Peek, limit: u64) -> bool {
        while !self.is_full()
            && let Ok(Some(frame)) = frame_at(framing, input, self.stored_bytes, limit)
        {
            self.add(&frame);
        }
        self.stored_bytes > 0
    }
}

fn window(region: &Region) -> impl Peek {
    Window::new(region.len(), HEADER_REQUEST_BYTES, move |range| Ok(region.copy_range(range)?))
}

fn or_failure(stream: io::Result<Stream<'_>>) -> Stream<'_> {
    stream.unwrap_or_else(|error| Box::new(Ended(Some(error))))
}

/// A stream of which the bytes that have been looked at are kept.
struct Lookahead<'a> {
    stream: Stream<'a>,
    held: Vec<u8>,
    /// How the stream ended, once it has.
    end: Option<io::Result<()>>,
}

impl Peek for Lookahead<'_> {
    fn peek(&mut self, offset: u64, len: usize) -> Result<&[u8]> {
        let wanted = offset as usize + len;
        while self.held.len() < wanted && self.end.is_none() {
            let start = self.held.len();
            self.held.resize(start + PIPE_REQUEST_BYTES, 0);
            let result = self.stream.read(&mut self.held[start..]);
            self.held.truncate(start + result.as_ref().map_or(0, |&len| len));
            match result {
                Ok(0) => self.end = Some(Ok(())),
                Err(error) if error.kind() != io::ErrorKind::Interrupted => self.end = Some(Err(error)),
                _ => {}
            }
        }
        match &self.end {
            Some(Err(error)) if self.held.len() < wanted => Err(Error::from(io::Error::from(error.kind()))),
            _ => Ok(self.held.get(offset as usize..).unwrap_or_default()),
        }
    }
}
