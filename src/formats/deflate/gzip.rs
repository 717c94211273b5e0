//! The header and trailer around a deflate stream in a gzip file (RFC 1952).

use std::io::{self, BufRead, Read};

use crc32fast::Hasher;

use super::inflate::Inflater;
use crate::formats::corrupt;

const HAS_HEADER_CHECKSUM: u8 = 2;
const HAS_EXTRA_FIELD: u8 = 4;
const HAS_NAME: u8 = 8;
const HAS_COMMENT: u8 = 16;
const RESERVED_FLAGS: u8 = 0xE0;

/// Decodes one member at a time.
pub(crate) struct GzipDecoder<R> {
    inflater: Inflater<R>,
    state: State,
}

enum State {
    Header,
    /// The checksum and the length, modulo 2^32, of the content so far.
    Content(Hasher, u32),
    Ended,
}

impl<R: BufRead> GzipDecoder<R> {
    pub fn new(input: R) -> Self {
        GzipDecoder { inflater: Inflater::new(input), state: State::Header }
    }

    pub fn input(&mut self) -> &mut R {
        self.inflater.input()
    }

    /// Starts on a new member at the next byte of the input.
    pub fn reset(&mut self) {
        self.inflater.reset();
        self.state = State::Header;
    }
}

impl<R: BufRead> Read for GzipDecoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let State::Header = self.state {
            skip_header(self.inflater.input())?;
            self.state = State::Content(Hasher::new(), 0);
        }
        let State::Content(hasher, content_bytes) = &mut self.state else { return Ok(0) };
        let len = self.inflater.read(buffer)?;
        hasher.update(&buffer[..len]);
        *content_bytes = content_bytes.wrapping_add(len as u32);
        if len == 0 && !buffer.is_empty() {
            let expected = [hasher.clone().finalize(), *content_bytes].map(u32::to_le_bytes);
            self.state = State::Ended;
            if read_array::<8>(self.inflater.input(), &mut Hasher::new())? != *expected.as_flattened() {
                return Err(corrupt("its checksum or length is wrong"));
            }
        }
        Ok(len)
    }
}

fn read_array<const N: usize>(input: &mut impl Read, hasher: &mut Hasher) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes)?;
    hasher.update(&bytes);
    Ok(bytes)
}

fn skip_header(input: &mut impl Read) -> io::Result<()> {
    let hasher = &mut Hasher::new();
    let flags = match read_array::<10>(input, hasher)? {
        [0x1F, 0x8B, 8, flags, ..] if flags & RESERVED_FLAGS == 0 => flags,
        _ => return Err(corrupt("found an invalid header")),
    };
    if flags & HAS_EXTRA_FIELD != 0 {
        for _ in 0..u16::from_le_bytes(read_array(input, hasher)?) {
            read_array::<1>(input, hasher)?;
        }
    }
    for text in [HAS_NAME, HAS_COMMENT] {
        while flags & text != 0 && read_array(input, hasher)? != [0] {}
    }
    let checksum = hasher.clone().finalize() as u16;
    if flags & HAS_HEADER_CHECKSUM != 0 && read_array(input, hasher)? != checksum.to_le_bytes() {
        return Err(corrupt("the checksum of a header is wrong"));
    }
    Ok(())
}
