//! Ranges of files and of memory, and the chunks that are loaded from them.

use std::fs::File;
use std::io::{self, Read};
use std::ops::{Deref, Range};
use std::sync::Arc;

use crate::error::{Error, Result};
use crate::input::context::Context;
use crate::pipeline::Buffer;
use crate::system::map::{self, Mapping};
use crate::system::os::files;

/// Bytes that any thread can reach by their offset.
#[derive(Clone)]
pub(in crate::input) struct Region<'a> {
    context: &'a Context,
    store: Store<'a>,
    pub range: Range<u64>,
}

#[derive(Clone)]
enum Store<'a> {
    File(Arc<File>),
    Memory(&'a [u8]),
    /// A copy of a stream, in memory or in a temporary file. Reading it does not count as progress again.
    Owned(Arc<Vec<u8>>),
    Spooled(Arc<File>),
}

/// A piece of an input, in memory.
pub(in crate::input) enum Chunk<'a> {
    Mapped {
        mapping: Mapping,
        file: Arc<File>,
        end: u64,
    },
    Read(Buffer<'a>),
    Borrowed(&'a [u8]),
    #[cfg(feature = "compression")]
    Owned(Vec<u8>),
    Shared(Arc<Vec<u8>>, Range<usize>),
}

impl<'a> Region<'a> {
    pub(super) fn of_file(context: &'a Context, file: File, len: u64) -> Self {
        Region { context, store: Store::File(Arc::new(file)), range: 0..len }
    }

    pub(super) fn of_memory(context: &'a Context, bytes: &'a [u8]) -> Self {
        Region { context, store: Store::Memory(bytes), range: 0..bytes.len() as u64 }
    }

    /// Copies a stream, to memory if it is short and else to a temporary file.
    pub(super) fn copy_of(context: &'a Context, mut stream: impl Read) -> Result<Self> {
        const MAX_HELD: u64 = 2 << 20;
        const MAX_SPOOLED: u64 = 32 << 30;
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

    pub(super) fn owned(context: &'a Context, bytes: Vec<u8>) -> Self {
        Region { context, range: 0..bytes.len() as u64, store: Store::Owned(Arc::new(bytes)) }
    }

    /// Returns the same bytes without the borrow of the run. Those in the caller's memory are copied.
    #[cfg(any(feature = "archives", feature = "parquet"))]
    pub fn detach(self) -> super::detached::Detached {
        use super::detached::{Bytes, Detached};
        let progress = matches!(self.store, Store::File(_) | Store::Memory(_)).then(|| self.context.bytes_read.clone());
        let (bytes, range) = match self.store {
            Store::File(file) | Store::Spooled(file) => (Bytes::File(file), self.range),
            Store::Owned(bytes) => (Bytes::Memory(bytes), self.range),
            Store::Memory(bytes) => (
                Bytes::Memory(bytes[self.range.start as usize..self.range.end as usize].to_vec().into()),
                0..self.len(),
            ),
        };
        Detached { bytes, range, position: 0, progress }
    }

    pub fn note_progress(&self, bytes: usize) {
        if matches!(self.store, Store::File(_) | Store::Memory(_)) {
            self.context.add_progress(bytes);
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
            Store::File(file) | Store::Spooled(file) => match files::read_at(file, buffer, start)? {
                0 => Err(truncated()),
                len => Ok(len),
            },
        }
    }

    /// Fills `buffer`, which must not reach past the region, from `offset` bytes into it.
    pub fn peek_exact(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut filled = 0;
        while filled < buffer.len() {
            filled += self.peek(offset + filled as u64, &mut buffer[filled..])?;
        }
        Ok(())
    }

    /// Returns a copy of a range within the region.
    #[cfg(feature = "compression")]
    pub fn copy_range(&self, range: Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; (range.end.min(self.len()) - range.start) as usize];
        self.peek_exact(range.start, &mut bytes).map(|()| bytes)
    }

    /// Moves the start back over the last `len` bytes that were read.
    pub fn unread(&mut self, len: usize) {
        self.range.start -= len as u64;
        if matches!(self.store, Store::File(_) | Store::Memory(_)) {
            self.context.undo_progress(len);
        }
    }

    pub fn len(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Removes and returns the first `len` bytes, or all if there are fewer.
    pub fn split_off_front(&mut self, len: u64) -> Region<'a> {
        let start = self.range.start;
        self.range.start += len.min(self.len());
        Region { range: start..self.range.start, ..self.clone() }
    }

    /// Whether chunks of this region can be loaded without copying them.
    pub fn is_zero_copy(&self) -> bool {
        matches!(self.store, Store::Memory(_) | Store::Owned(_))
            || !self.context.settings.no_mmap && map::address_space_allows(self.len())
    }

    pub fn is_in_file(&self) -> bool {
        matches!(self.store, Store::File(_) | Store::Spooled(_))
    }

    /// Maps the region, if it is in a file that allows that.
    pub fn map(&self) -> Option<Chunk<'a>> {
        let (Store::File(file) | Store::Spooled(file)) = &self.store else { return None };
        let mapping = Mapping::new(file, self.range.start, self.len() as usize)?;
        Some(Chunk::Mapped { mapping, file: file.clone(), end: self.range.end })
    }

    /// Brings the whole region into memory.
    pub fn load(mut self, zero_copy: bool) -> io::Result<Chunk<'a>> {
        let len = self.len() as usize;
        let chunk = match &self.store {
            Store::Memory(bytes) => Some(Chunk::Borrowed(&bytes[self.range.start as usize..][..len])),
            Store::Owned(bytes) => {
                Some(Chunk::Shared(bytes.clone(), self.range.start as usize..self.range.end as usize))
            }
            Store::File(_) | Store::Spooled(_) => zero_copy.then(|| self.map()).flatten(),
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
        self.context.check_running()?;
        let len = self.peek(0, buffer)?;
        self.range.start += len as u64;
        self.note_progress(len);
        Ok(len)
    }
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

    /// Returns what the chunk counts against the memory budget.
    pub fn weight(&self) -> usize {
        match self {
            Chunk::Mapped { .. } | Chunk::Borrowed(_) => self.len() / 16,
            _ => self.len(),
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
            #[cfg(feature = "compression")]
            Chunk::Owned(bytes) => bytes,
            Chunk::Shared(bytes, range) => &bytes[range.clone()],
        }
    }
}
