//! An input whose first bytes have been read, to detect its format.

use std::io::{self, Read};
use std::sync::Arc;

#[cfg(feature = "compression")]
use super::decompress;
#[cfg(feature = "compression")]
use super::segments::{Segments, Splitter};
use super::source::Source;
use super::stream::{Ended, Stream};
use crate::input::context::Context;
#[cfg(feature = "compression")]
use crate::input::detect::Codec;
use crate::pipeline::Buffer;

/// The bytes that are read first. They are enough to detect the format, and hold all of most small files.
pub(in crate::input) const HEAD_BYTES: usize = 64 << 10;

/// The first bytes of an input, and what is left of it.
pub(in crate::input) struct Opened<'a> {
    pub file: Arc<str>,
    pub head: Buffer<'a>,
    pub rest: Source<'a>,
    /// How the input ended, if the head is all there is.
    pub end: Option<io::Result<()>>,
}

impl<'a> Opened<'a> {
    pub fn new(context: &'a Context, file: Arc<str>, mut rest: Source<'a>, head_len: usize) -> Self {
        let mut head = context.buffers.take(head_len);
        let result = fill(&mut rest, &mut head);
        let ended = head.len() < head_len || matches!(&rest, Source::Stored(region) if region.len() == 0);
        Opened { file, head, rest, end: ended.then_some(result) }
    }

    /// Returns the length of the whole input, if it is known.
    pub fn len(&self) -> Option<u64> {
        match (&self.rest, &self.end) {
            (Source::Stored(region), None) => Some(self.head.len() as u64 + region.len()),
            (_, Some(Ok(()))) => Some(self.head.len() as u64),
            _ => None,
        }
    }

    /// Returns the whole input as a stream.
    pub fn into_stream(self) -> Stream<'a> {
        let head = io::Cursor::new(self.head);
        match self.end {
            None => Box::new(head.chain(self.rest)),
            Some(end) => Box::new(head.chain(Ended(end.err()))),
        }
    }

    /// Returns the decompressed input. A stream is searched for frames only if `may_hold_frames`, since they are
    /// then kept in memory.
    #[cfg(feature = "compression")]
    pub fn decompress(self, context: &'a Context, codec: Codec, may_hold_frames: bool) -> io::Result<Source<'a>> {
        let is_small = self.end.is_some() && context.settings.chunk_bytes.is_none();
        if is_small || !may_hold_frames && !matches!(self.rest, Source::Stored(_)) {
            return Ok(Source::Stream(decompress::decoder(codec, self.into_stream())?));
        }
        let mut rest = match self.rewind() {
            Source::Stored(region) => Splitter::of_region(context, codec, region),
            stream => Splitter::of_stream(context, codec, Box::new(stream)),
        };
        let current = rest.next_segment();
        Ok(if current.is_last {
            Source::Stream(current.content)
        } else {
            Source::Segments(Box::new(Segments { current, rest }))
        })
    }

    /// Returns the whole input, with random access if it had that.
    pub fn rewind(mut self) -> Source<'a> {
        let Source::Stored(region) = &mut self.rest else { return Source::Stream(self.into_stream()) };
        region.unread(self.head.len());
        self.rest
    }
}

/// Reads until `buffer` is full or the input ends. Keeps what came before an error.
pub(in crate::input) fn fill(reader: &mut impl Read, buffer: &mut Buffer) -> io::Result<()> {
    let mut filled = 0;
    let mut result = Ok(());
    while filled < buffer.len() && result.is_ok() {
        match reader.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(len) => filled += len,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => result = Err(error),
        }
    }
    buffer.resize(filled);
    result
}
