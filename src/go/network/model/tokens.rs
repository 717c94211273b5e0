//! The words, numbers and arrays of a model file.

use std::fmt::Display;
use std::io::{self, BufRead, ErrorKind};
use std::ops::RangeInclusive;

use crate::error::{Error, Result, excerpt};

/// The longest word, and the longest run of white space.
const MAX_WORD: usize = 1024;
/// The most weights in a file. The largest published networks have under half as many.
const MAX_WEIGHTS: usize = 1 << 29;
const BINARY_MARK: &[u8] = b"@BIN@";

pub struct Tokens<'a> {
    source: &'a mut dyn BufRead,
    /// The bytes read so far, after decompression.
    offset: u64,
    /// Where the last word or number began.
    start: u64,
    word: Vec<u8>,
    /// The name of the layer being read, quoted.
    layer: Option<String>,
    weights: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a mut dyn BufRead) -> Tokens<'a> {
        Tokens { source, offset: 0, start: 0, word: Vec::new(), layer: None, weights: 0 }
    }

    /// An error at the last thing read.
    pub fn error(&self, message: impl Display) -> Error {
        let layer = self.layer.as_ref().map(|name| format!(", layer {name}")).unwrap_or_default();
        Error::data(format!("network, byte {}{layer}: {message}", self.start))
    }

    fn read_error(&self, error: io::Error) -> Error {
        match error.kind() {
            ErrorKind::UnexpectedEof => self.error("the file is cut short"),
            ErrorKind::InvalidInput | ErrorKind::InvalidData => {
                self.error(format_args!("the file is damaged: {error}"))
            }
            _ => error.into(),
        }
    }

    /// Reads bytes into `self.word` while they are `wanted`, and returns the next one.
    fn read_while(&mut self, wanted: impl Fn(u8) -> bool) -> Result<Option<u8>> {
        self.word.clear();
        self.start = self.offset;
        loop {
            let buffer = match self.source.fill_buf() {
                Ok(buffer) => buffer,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => return Err(self.read_error(error)),
            };
            let length = buffer.iter().take_while(|&&byte| wanted(byte)).count();
            let (next, at_end) = (buffer.get(length).copied(), buffer.is_empty());
            self.word.extend_from_slice(&buffer[..length]);
            self.source.consume(length);
            self.offset += length as u64;
            if self.word.len() > MAX_WORD {
                return Err(self.error(format_args!("a word or gap of over {MAX_WORD} bytes; is this a KataGo model?")));
            } else if next.is_some() || at_end {
                return Ok(next);
            }
        }
    }

    fn skip_space(&mut self) -> Result<Option<u8>> {
        self.read_while(|byte| byte.is_ascii_whitespace())
    }

    pub fn word(&mut self, what: &str) -> Result<&[u8]> {
        if self.skip_space()?.is_none() {
            return Err(self.error(format_args!("the file is cut short before {what}")));
        }
        self.read_while(|byte| !byte.is_ascii_whitespace())?;
        Ok(&self.word)
    }

    /// The error for a last word that is not what was `expected`.
    pub fn unexpected(&self, expected: impl Display) -> Error {
        self.error(format_args!("expected {expected}, found {}", excerpt(&self.word)))
    }

    /// Reads the name that starts a layer, which later errors then give.
    pub fn layer(&mut self) -> Result<()> {
        self.layer = Some(excerpt(self.word("a layer's name")?));
        Ok(())
    }

    fn parse<T: std::str::FromStr>(&mut self, what: &str) -> Result<Option<T>> {
        Ok(str::from_utf8(self.word(what)?).ok().and_then(|word| word.parse().ok()))
    }

    pub fn integer(&mut self, what: &str, allowed: RangeInclusive<usize>) -> Result<usize> {
        let number = self.parse(what)?.filter(|number| allowed.contains(number));
        number.ok_or_else(|| match allowed.into_inner() {
            (_, usize::MAX) => self.unexpected(what),
            (least, most) if least == most => self.unexpected(format_args!("{least} as {what}")),
            (least, most) => self.unexpected(format_args!("{least} to {most} as {what}")),
        })
    }

    pub fn positive(&mut self, what: &str) -> Result<f32> {
        let number = self.parse(what)?.filter(|number: &f32| number.is_finite() && *number > 0.0);
        number.ok_or_else(|| self.unexpected(format_args!("a positive number as {what}")))
    }

    /// An array in either form. Memory grows only as its numbers arrive, whatever `count` the file claimed.
    pub fn weights(&mut self, count: usize) -> Result<Vec<f32>> {
        self.weights += count;
        if self.weights > MAX_WEIGHTS {
            return Err(self.error(format_args!("networks of over {MAX_WEIGHTS} weights are not supported")));
        }
        if self.skip_space()? == Some(BINARY_MARK[0]) {
            return self.binary_weights(count);
        }
        let weight = |_| {
            let weight = self.parse("a weight")?.filter(|weight: &f32| weight.is_finite());
            weight.ok_or_else(|| self.unexpected("a finite weight"))
        };
        (0..count).map(weight).collect()
    }

    fn binary_weights(&mut self, count: usize) -> Result<Vec<f32>> {
        const WEIGHTS_AT_ONCE: usize = 4096;
        self.read_bytes(BINARY_MARK.len())?;
        if self.word != BINARY_MARK {
            return Err(self.unexpected("@BIN@"));
        }
        let mut weights = Vec::new();
        while weights.len() < count {
            let done = weights.len();
            self.read_bytes(size_of::<f32>() * WEIGHTS_AT_ONCE.min(count - done))?;
            weights.extend(self.word.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)));
            if let Some(index) = weights[done..].iter().position(|weight| !weight.is_finite()) {
                self.start += (size_of::<f32>() * index) as u64;
                return Err(self.error("a weight is not finite"));
            }
        }
        Ok(weights)
    }

    fn read_bytes(&mut self, length: usize) -> Result<()> {
        self.word.resize(length, 0);
        self.start = self.offset;
        self.offset += length as u64;
        self.source.read_exact(&mut self.word).map_err(|error| self.read_error(error))
    }

    /// Reads to the end, where a decompressor compares its checksum.
    pub fn finish(mut self) -> Result<()> {
        self.layer = None;
        if self.skip_space()?.is_some() {
            self.word("the end")?;
            return Err(self.unexpected("the end of the file"));
        }
        Ok(())
    }
}
