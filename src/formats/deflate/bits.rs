//! Reads the bits of a deflate stream, and never a byte beyond its end.

use std::io::{self, BufRead};

use super::huffman::{Entry, Table};

pub(super) struct BitReader<R> {
    pub input: R,
    /// The unread bits of the last byte, lowest first. Between two calls there are fewer than 8.
    pub bits: u64,
    pub count: u32,
}

impl<R: BufRead> BitReader<R> {
    pub fn new(input: R) -> Self {
        BitReader { input, bits: 0, count: 0 }
    }

    fn load_byte(&mut self) -> io::Result<()> {
        let &byte = self.input.fill_buf()?.first().ok_or(io::ErrorKind::UnexpectedEof)?;
        self.input.consume(1);
        self.bits |= u64::from(byte) << self.count;
        self.count += 8;
        Ok(())
    }

    pub fn take(&mut self, count: u32) -> io::Result<usize> {
        while self.count < count {
            self.load_byte()?;
        }
        let value = self.bits & !(u64::MAX << count);
        (self.bits, self.count) = (self.bits >> count, self.count - count);
        Ok(value as usize)
    }

    /// Returns the next code's entry, and its value if it stands for a number.
    pub fn take_code<const LEN: usize>(&mut self, table: &Table<LEN>) -> io::Result<(Entry, usize)> {
        loop {
            let entry = table.resolve(table.first_lookup(self.bits), self.bits);
            if entry.bits() <= self.count {
                return Ok((entry, entry.value(self.take(entry.bits())? as u64)));
            }
            self.load_byte()?;
        }
    }

    pub fn skip_to_byte(&mut self) {
        (self.bits, self.count) = (0, 0);
    }
}
