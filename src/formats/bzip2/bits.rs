//! Reads the bits of a bzip2 file, the highest of each byte first.

use std::io::{self, BufRead};

pub(super) struct BitReader<R> {
    input: R,
    /// The next `count` bits, from the top.
    bits: u64,
    count: u32,
}

impl<R: BufRead> BitReader<R> {
    pub fn new(input: R) -> Self {
        BitReader { input, bits: 0, count: 0 }
    }

    /// Returns whether `count` more bits exist, which may be up to 32. It waits for no more input than those.
    #[inline(always)]
    pub fn has(&mut self, count: u32) -> io::Result<bool> {
        while self.count < count {
            let available = self.input.fill_buf()?;
            let (word, bytes) = match (available.first_chunk(), available.first()) {
                (Some(&word), _) => (u32::from_be_bytes(word), 4),
                (_, Some(&byte)) => (u32::from(byte) << 24, 1),
                _ => return Ok(false),
            };
            self.input.consume(bytes);
            self.bits |= u64::from(word) << (32 - self.count);
            self.count += 8 * bytes as u32;
        }
        Ok(true)
    }

    /// Returns the next `count` bits, from 1 to 32, and stays before them.
    #[inline(always)]
    pub fn peek(&mut self, count: u32) -> io::Result<u32> {
        if self.has(count)? { Ok((self.bits >> (64 - count)) as u32) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
    }

    /// Passes bits that have been peeked at.
    #[inline(always)]
    pub fn skip(&mut self, count: u32) {
        (self.bits, self.count) = (self.bits << count, self.count - count);
    }

    pub fn take(&mut self, count: u32) -> io::Result<u32> {
        self.peek(count).inspect(|_| self.skip(count))
    }

    pub fn skip_to_byte(&mut self) {
        self.skip(self.count % 8);
    }
}
