//! Reads a stream line by line, whatever its line ends are.

use std::io::BufRead;

use crate::error::{Error, Result};

/// No row of a table or diagram is longer.
pub(super) const MAX_LINE_BYTES: usize = 1 << 24;

pub(super) struct Lines<R> {
    input: R,
    /// The last line, without its end, and its number.
    pub text: Vec<u8>,
    pub number: u64,
    after_cr: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R) -> Self {
        Lines { input, text: Vec::new(), number: 0, after_cr: false }
    }

    /// Reads the next line. Returns false at the end of the input.
    pub fn advance(&mut self) -> Result<bool> {
        self.text.clear();
        self.number += 1;
        if std::mem::take(&mut self.after_cr) && self.input.fill_buf()?.starts_with(b"\n") {
            self.input.consume(1);
        }
        loop {
            let bytes = self.input.fill_buf()?;
            let (end, available) = (memchr::memchr2(b'\n', b'\r', bytes), bytes.len());
            self.text.extend_from_slice(&bytes[..end.unwrap_or(available)]);
            self.after_cr = end.is_some_and(|end| bytes[end] == b'\r');
            self.input.consume(end.map_or(available, |end| end + 1));
            if self.text.len() > MAX_LINE_BYTES {
                return Err(Error::data(format!("found a line of over {MAX_LINE_BYTES} bytes")).at(self.number, 1));
            } else if end.is_some() || available == 0 {
                return Ok(end.is_some() || !self.text.is_empty());
            }
        }
    }

    /// Returns the last line without blanks around it, or the marks where files were joined, and the offset of that part.
    pub fn content(&self) -> (&[u8], usize) {
        let start = self.text.strip_prefix(super::text::BOM).unwrap_or(&self.text).trim_ascii_start();
        (start.strip_suffix(b"\x1a").unwrap_or(start).trim_ascii_end(), self.text.len() - start.len())
    }

    /// Returns the column of a byte of the last line, in characters from 1.
    pub fn column(&self, offset: usize) -> u64 {
        String::from_utf8_lossy(&self.text[..offset]).chars().count() as u64 + 1
    }
}
