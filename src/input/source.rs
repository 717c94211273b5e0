//! Where bytes come from: files, memory and streams.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::{Deref, Range};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::Path;
use std::sync::Arc;

use super::Context;
use super::pipe::Pipe;
use crate::error::{Error, Result};
use crate::pipeline::Buffer;
use crate::system::map::{self, Mapping};

pub(crate) type Stream<'a> = Box<dyn Read + Send + 'a>;

/// An input, from some point to its end.
pub(super) enum Source<'a> {
    Stored(Region<'a>),
    Stream(Stream<'a>),
}

/// Bytes that any thread can reach by their offset.
#[derive(Clone)]
pub(super) struct Region<'a> {
    context: &'a Context,
    store: Store<'a>,
    pub range: Range<u64>,
}

#[derive(Clone)]
enum Store<'a> {
    File(Arc<File>),
    Memory(&'a [u8]),
    /// A copy, in memory or in a temporary file, of bytes that have counted as progress already.
    Owned(Arc<Vec<u8>>),
    Spooled(Arc<File>),
}

/// A piece of an input, in memory.
pub(super) enum Chunk<'a> {
    Mapped { mapping: Mapping, file: Arc<File>, end: u64 },
    Read(Buffer<'a>),
    Borrowed(&'a [u8]),
    Shared(Arc<Vec<u8>>, Range<usize>),
}

impl<'a> Source<'a> {
    /// The rest of a file that may have been read from already, as stdin may.
    pub fn from_inherited(context: &'a Context, mut file: File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        if metadata.is_file() && metadata.len() > 0 && file.stream_position()? == 0 {
            // Whoever shares the offset finds the file read, as after `cat`.
            file.seek(SeekFrom::End(0))?;
            return Self::from_file(context, file);
        }
        Ok(Source::Stream(Box::new(Pipe::new(context, file))))
    }

    pub fn from_path(context: &'a Context, path: &Path) -> io::Result<Self> {
        // Opening a FIFO would wait for its writer where nothing can end the wait. On Linux, `poll` can do the waiting.
        let flags = if cfg!(target_os = "linux") { libc::O_NONBLOCK } else { 0 };
        Source::from_file(context, File::options().read(true).custom_flags(flags).open(path)?)
    }

    /// Keeps only a range of a file.
    pub fn narrow(mut self, range: Option<Range<u64>>) -> Self {
        if let (Source::Stored(region), Some(range)) = (&mut self, range) {
            region.range = range;
        }
        self
    }

    pub fn from_file(context: &'a Context, file: File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        // Files under /proc and the like have content and report no size.
        Ok(if metadata.is_file() && metadata.len() > 0 {
            Source::Stored(Region { context, store: Store::File(Arc::new(file)), range: 0..metadata.len() })
        } else {
            Source::Stream(Box::new(Pipe::new(context, file)))
        })
    }

    pub fn from_memory(context: &'a Context, bytes: &'a [u8]) -> Self {
        Source::Stored(Region { context, store: Store::Memory(bytes), range: 0..bytes.len() as u64 })
    }

    pub fn from_owned(context: &'a Context, bytes: Vec<u8>) -> Self {
        Source::Stored(Region::owned(context, bytes))
    }

    /// The same bytes with random access. A stream is copied, to memory if it is short and else to
    /// a temporary file.
    pub fn into_region(self, context: &'a Context) -> Result<Region<'a>> {
        const MAX_HELD: u64 = 2 << 20;
        const MAX_SPOOLED: u64 = 32 << 30;
        let mut stream = match self {
            Source::Stored(region) => return Ok(region),
            Source::Stream(stream) => stream,
        };
        let mut held = Vec::new();
        if (&mut stream).take(MAX_HELD).read_to_end(&mut held)? < MAX_HELD as usize {
            return Ok(Region::owned(context, held));
        }
        let mut spool = io::BufWriter::with_capacity(256 << 10, tempfile::tempfile()?);
        let len = io::copy(&mut held.as_slice().chain(stream).take(MAX_SPOOLED + 1), &mut spool)?;
        if len > MAX_SPOOLED {
            return Err(Error::data("needs random access and is over 32 GiB; unpack it to a file first"));
        }
        let file = spool.into_inner().map_err(io::IntoInnerError::into_error)?;
        Ok(Region { context, store: Store::Spooled(Arc::new(file)), range: 0..len })
    }
}

/// The first bytes of an input, and what is left of it.
pub(super) struct Opened<'a> {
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

    /// The length of the whole input, if it is known.
    pub fn len(&self) -> Option<u64> {
        match (&self.rest, &self.end) {
            (Source::Stored(region), None) => Some(self.head.len() as u64 + region.len()),
            (_, Some(Ok(()))) => Some(self.head.len() as u64),
            _ => None,
        }
    }

    /// The whole input, as a stream.
    pub fn into_stream(self) -> Stream<'a> {
        let head = io::Cursor::new(self.head);
        match self.end {
            None => Box::new(head.chain(self.rest)),
            Some(end) => Box::new(head.chain(Ended(end.err()))),
        }
    }

    /// The whole input, with random access if it had that.
    pub fn rewind(mut self) -> Source<'a> {
        let Source::Stored(region) = &mut self.rest else { return Source::Stream(self.into_stream()) };
        region.range.start -= self.head.len() as u64;
        self.rest
    }
}

/// A stream that has no more bytes, but perhaps an error.
struct Ended(Option<io::Error>);

impl Read for Ended {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), Err)
    }
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Source::Stored(region) => region.read(buffer),
            Source::Stream(stream) => stream.read(buffer),
        }
    }
}

impl<'a> Region<'a> {
    fn owned(context: &'a Context, bytes: Vec<u8>) -> Self {
        Region { context, range: 0..bytes.len() as u64, store: Store::Owned(Arc::new(bytes)) }
    }

    fn note_progress(&self, bytes: usize) {
        if matches!(self.store, Store::File(_) | Store::Memory(_)) {
            self.context.advance(bytes);
        }
    }

    /// Reads from `offset` bytes into the region.
    pub fn peek(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.len().saturating_sub(offset).min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        let (buffer, start) = (&mut buffer[..wanted], self.range.start + offset);
        match &self.store {
            Store::Memory(bytes) => (&bytes[start as usize..]).read(buffer),
            Store::Owned(bytes) => (&bytes[start as usize..]).read(buffer),
            Store::File(file) | Store::Spooled(file) => match file.read_at(buffer, start)? {
                0 => Err(truncated()),
                len => Ok(len),
            },
        }
    }

    pub fn len(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Takes off the first `len` bytes, or all that there are.
    pub fn split_off_front(&mut self, len: u64) -> Region<'a> {
        let start = self.range.start;
        self.range.start += len.min(self.len());
        Region { range: start..self.range.start, ..self.clone() }
    }

    /// Whether chunks of this region are had without copying them.
    pub fn is_zero_copy(&self) -> bool {
        matches!(self.store, Store::Memory(_) | Store::Owned(_))
            || self.context.options.settings.mmap && map::address_space_allows(self.len())
    }

    /// Brings the whole region into memory.
    pub fn load(mut self, zero_copy: bool) -> io::Result<Chunk<'a>> {
        let len = self.len() as usize;
        let chunk = match &self.store {
            Store::Memory(bytes) => Some(Chunk::Borrowed(&bytes[self.range.start as usize..][..len])),
            Store::Owned(bytes) => {
                Some(Chunk::Shared(bytes.clone(), self.range.start as usize..self.range.end as usize))
            }
            Store::File(file) | Store::Spooled(file) if zero_copy => Mapping::new(file, self.range.start, len)
                .map(|mapping| Chunk::Mapped { mapping, file: file.clone(), end: self.range.end }),
            Store::File(_) | Store::Spooled(_) => None,
        };
        if let Some(chunk) = chunk {
            self.note_progress(len);
            return Ok(chunk);
        }
        let mut buffer = self.context.buffers.take(len);
        self.read_exact(&mut buffer)?;
        Ok(Chunk::Read(buffer))
    }
}

impl Read for Region<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.context.has_ended() {
            return Err(run_ended());
        }
        let len = self.peek(0, buffer)?;
        self.range.start += len as u64;
        self.note_progress(len);
        Ok(len)
    }
}

pub(super) fn run_ended() -> io::Error {
    io::Error::other("the run has ended")
}

fn truncated() -> io::Error {
    io::Error::other("the file was truncated while it was being read")
}

impl Chunk<'_> {
    /// Fails if what has been read from the chunk may not be what the file held.
    pub fn verify(&self) -> io::Result<()> {
        match self {
            // The rest of a file's last page reads as zeros without a signal, so ask for the size too.
            Chunk::Mapped { file, end, .. } if file.metadata()?.len() < *end => Err(truncated()),
            Chunk::Mapped { mapping, .. } if mapping.is_lost() => {
                Err(io::Error::other("the file was truncated or became unreadable while it was being read"))
            }
            _ => Ok(()),
        }
    }

    /// What the chunk counts against the memory budget.
    pub fn weight(&self) -> usize {
        match self {
            Chunk::Read(_) | Chunk::Shared(..) => self.len(),
            _ => self.len() / 16,
        }
    }
}

impl Deref for Chunk<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Chunk::Mapped { mapping, .. } => mapping,
            Chunk::Read(buffer) => buffer,
            Chunk::Borrowed(bytes) => bytes,
            Chunk::Shared(bytes, range) => &bytes[range.clone()],
        }
    }
}

/// Reads until `buffer` is full or the input ends. Keeps what came before an error.
pub(super) fn fill(reader: &mut impl Read, buffer: &mut Buffer) -> io::Result<()> {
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
