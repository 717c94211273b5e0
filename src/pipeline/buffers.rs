//! A pool of byte buffers. Faulting in fresh pages would take longer than counting their content.

use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use super::{Piece, lock};

/// The memory that a pool keeps while it is not in use.
const SPARE_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(crate) struct BufferPool(Mutex<Vec<Vec<u8>>>);

impl BufferPool {
    /// Returns a buffer of `len` bytes with arbitrary content.
    pub fn take(&self, len: usize) -> Buffer<'_> {
        let mut bytes = lock(&self.0).pop().unwrap_or_default();
        if bytes.len() < len {
            bytes = vec![0; len];
        }
        Buffer { bytes, len, pool: self }
    }
}

pub(crate) struct Buffer<'a> {
    bytes: Vec<u8>,
    len: usize,
    pool: &'a BufferPool,
}

impl Buffer<'_> {
    /// Sets the length. Added bytes have arbitrary content.
    pub fn resize(&mut self, len: usize) {
        if self.bytes.len() < len {
            self.bytes.resize(len, 0);
        }
        self.len = len;
    }
}

impl Piece for Buffer<'_> {
    fn heap_bytes(&self) -> usize {
        self.bytes.len()
    }
}

impl Deref for Buffer<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl DerefMut for Buffer<'_> {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..self.len]
    }
}

impl Drop for Buffer<'_> {
    fn drop(&mut self) {
        let mut spare = lock(&self.pool.0);
        if spare.iter().map(Vec::len).sum::<usize>() + self.bytes.len() <= SPARE_BYTES {
            spare.push(std::mem::take(&mut self.bytes));
        }
    }
}

impl AsRef<[u8]> for Buffer<'_> {
    fn as_ref(&self) -> &[u8] {
        self
    }
}
