//! An input's bytes, with random access or as a stream.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use super::pipe::Pipe;
use super::region::Region;
#[cfg(feature = "compression")]
use super::segments::Segments;
use super::stream::Stream;
use crate::error::Result;
use crate::input::context::Context;
use crate::system::os::files;

/// An input, from some point to its end.
pub(in crate::input) enum Source<'a> {
    Stored(Region<'a>),
    Stream(Stream<'a>),
    /// The content of a compressed file of several frames.
    #[cfg(feature = "compression")]
    Segments(Box<Segments<'a>>),
}

impl<'a> Source<'a> {
    /// Reads the rest of a file whose offset is shared with another process, as that of stdin is.
    pub fn from_inherited(context: &'a Context, mut file: File) -> io::Result<Self> {
        if files::regular_len(&file)?.is_some_and(|len| len > 0) && file.stream_position()? == 0 {
            // The other process then finds the offset at the end, as it would after `cat`.
            file.seek(SeekFrom::End(0))?;
            return Self::from_file(context, file);
        }
        Ok(Source::Stream(Box::new(Pipe::new(context, file)?)))
    }

    pub fn from_path(context: &'a Context, path: &Path) -> io::Result<Self> {
        Source::from_file(context, files::open(path)?)
    }

    /// Restricts a file to a range.
    pub fn narrow(mut self, range: Option<Range<u64>>) -> Self {
        if let (Source::Stored(region), Some(range)) = (&mut self, range) {
            region.range = range;
        }
        self
    }

    pub fn from_file(context: &'a Context, file: File) -> io::Result<Self> {
        Ok(match files::regular_len(&file)? {
            Some(len @ 1..) => Source::Stored(Region::of_file(context, file, len)),
            // Files under /proc and the like have content and report no size.
            _ => Source::Stream(Box::new(Pipe::new(context, file)?)),
        })
    }

    pub fn from_memory(context: &'a Context, bytes: &'a [u8]) -> Self {
        Source::Stored(Region::of_memory(context, bytes))
    }

    #[cfg(feature = "archives")]
    pub fn from_owned(context: &'a Context, bytes: Vec<u8>) -> Self {
        Source::Stored(Region::owned(context, bytes))
    }

    /// Returns the same bytes with random access, for which a stream is copied.
    pub fn into_region(self, context: &'a Context) -> Result<Region<'a>> {
        match self {
            Source::Stored(region) => Ok(region),
            stream => Region::copy_of(context, stream),
        }
    }
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Source::Stored(region) => region.read(buffer),
            Source::Stream(stream) => stream.read(buffer),
            #[cfg(feature = "compression")]
            Source::Segments(segments) => segments.read(buffer),
        }
    }
}
