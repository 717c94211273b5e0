//! The streams of a bzip2 file, their checksums, and the runs of equal bytes in a block.

use std::io::{self, BufRead, Read};

use crc32fast::Hasher;

use super::bits::BitReader;
use super::block;
use super::transform::Inverter;
use crate::formats::corrupt;

const BLOCK_MAGIC: [u32; 2] = [0x31_4159, 0x26_5359];
const END_MAGIC: [u32; 2] = [0x17_7245, 0x38_5090];
/// After this many equal bytes comes the number of further copies.
const RUN_START: u8 = 4;

/// Decodes all streams of a file. It allows zeros after a stream, which tapes and block devices add.
pub(crate) struct Bzip2Decoder<R> {
    input: BitReader<R>,
    inverter: Inverter,
    /// The stream that has begun and not ended.
    stream: Option<Stream>,
    runs: Runs,
    /// The checksum that the current block must have, and that of its content so far.
    checksums: Option<(u32, Hasher)>,
}

struct Stream {
    max_block_bytes: usize,
    checksum: u32,
}

impl<R: BufRead> Bzip2Decoder<R> {
    pub fn new(input: R) -> Self {
        let input = BitReader::new(input);
        Bzip2Decoder { input, inverter: Inverter::default(), stream: None, runs: Runs::default(), checksums: None }
    }

    /// Returns false at the end of the file.
    fn start_block(&mut self) -> io::Result<bool> {
        let input = &mut self.input;
        loop {
            let Some(stream) = &mut self.stream else {
                if !input.has(8)? {
                    return Ok(false);
                }
                self.stream = read_stream_header(input)?;
                continue;
            };
            match ([input.take(24)?, input.take(24)?], input.take(32)?) {
                (BLOCK_MAGIC, checksum) => {
                    let mut bytes = std::mem::take(&mut self.runs).bytes;
                    let origin = block::read(input, stream.max_block_bytes, &mut bytes)?;
                    self.inverter.invert(&mut bytes, origin);
                    stream.checksum = stream.checksum.rotate_left(1) ^ checksum;
                    (self.runs.bytes, self.checksums) = (bytes, Some((checksum, Hasher::new())));
                    return Ok(true);
                }
                (END_MAGIC, checksum) if checksum == stream.checksum => input.skip_to_byte(),
                (END_MAGIC, _) => return Err(corrupt("the checksum of a stream is wrong")),
                _ => return Err(corrupt("a block has no magic number")),
            }
            self.stream = None;
        }
    }
}

/// Returns `None` for a byte of padding.
fn read_stream_header(input: &mut BitReader<impl BufRead>) -> io::Result<Option<Stream>> {
    match input.take(8)? as u8 {
        0 => Ok(None),
        b'B' if input.take(16)?.to_be_bytes().ends_with(b"Zh") && (b'1'..=b'9').contains(&(input.peek(8)? as u8)) => {
            Ok(Some(Stream { max_block_bytes: 100_000 * (input.take(8)? as usize - usize::from(b'0')), checksum: 0 }))
        }
        _ => Err(corrupt("found an invalid header")),
    }
}

impl<R: BufRead> Read for Bzip2Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let Some((expected, hasher)) = &mut self.checksums else {
                if self.start_block()? { continue } else { return Ok(0) }
            };
            let len = self.runs.expand(buffer);
            if len > 0 || buffer.is_empty() {
                update_checksum(hasher, &buffer[..len]);
                return Ok(len);
            }
            if hasher.clone().finalize().reverse_bits() != *expected {
                return Err(corrupt("the checksum of a block is wrong"));
            }
            self.checksums = None;
        }
    }
}

/// bzip2's checksum is the usual CRC-32 with the bits of each byte, and of the result, in reverse order.
fn update_checksum(hasher: &mut Hasher, content: &[u8]) {
    let mut reversed = [0; 4096];
    for part in content.chunks(reversed.len()) {
        reversed.iter_mut().zip(part).for_each(|(reversed, byte)| *reversed = byte.reverse_bits());
        hasher.update(&reversed[..part.len()]);
    }
}

/// A block whose runs are still coded. They can expand it 51 times, so that is done as it is read.
#[derive(Default)]
struct Runs {
    bytes: Vec<u8>,
    at: usize,
    last: u8,
    /// How often `last` has stood in a row.
    equal: u8,
    /// The copies of `last` that have not been written yet.
    copies: usize,
}

impl Runs {
    fn expand(&mut self, buffer: &mut [u8]) -> usize {
        let Runs { mut at, mut last, mut equal, mut copies, .. } = *self;
        let mut len = 0;
        loop {
            let written = copies.min(buffer.len() - len);
            buffer[len..len + written].fill(last);
            (len, copies) = (len + written, copies - written);
            for (out, &byte) in buffer[len..].iter_mut().zip(&self.bytes[at..]) {
                if equal == RUN_START {
                    break;
                }
                equal = equal * u8::from(byte == last) + 1;
                (*out, last, at, len) = (byte, byte, at + 1, len + 1);
            }
            match self.bytes.get(at) {
                Some(&count) if equal == RUN_START => (copies, equal, at) = (count.into(), 0, at + 1),
                _ => break,
            }
        }
        (self.at, self.last, self.equal, self.copies) = (at, last, equal, copies);
        len
    }
}
