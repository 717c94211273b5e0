//! Looks at the headers of a compressed file without reading all of it.

use std::ops::Range;

use crate::error::Result;

pub(crate) trait Peek {
    /// Returns the bytes from `offset` on: `len` or more of them, unless the input ends before.
    fn peek(&mut self, offset: u64, len: usize) -> Result<&[u8]>;

    /// Returns `None` if the input ends before `N` bytes.
    fn array<const N: usize>(&mut self, offset: u64) -> Result<Option<[u8; N]>> {
        Ok(self.peek(offset, N)?.first_chunk().copied())
    }
}

/// A file with random access, of which the range that was read last is kept.
pub(crate) struct Window<F> {
    read: F,
    len: u64,
    /// The least that is asked of `read`.
    request_bytes: usize,
    start: u64,
    bytes: Vec<u8>,
}

impl<F: FnMut(Range<u64>) -> Result<Vec<u8>>> Window<F> {
    pub fn new(len: u64, request_bytes: usize, read: F) -> Self {
        Window { read, len, request_bytes, start: 0, bytes: Vec::new() }
    }
}

impl<F: FnMut(Range<u64>) -> Result<Vec<u8>>> Peek for Window<F> {
    fn peek(&mut self, offset: u64, len: usize) -> Result<&[u8]> {
        if offset >= self.len {
            return Ok(&[]);
        }
        if offset < self.start || self.len.min(offset + len as u64) > self.start + self.bytes.len() as u64 {
            self.bytes = (self.read)(offset..self.len.min(offset + len.max(self.request_bytes) as u64))?;
            self.start = offset;
        }
        Ok(&self.bytes[(offset - self.start) as usize..])
    }
}
