//! Decompresses a deflate stream, block by block.

use std::io::{self, BufRead, Read};

use super::bits::BitReader;
use super::codes::Codes;
use super::window::{CAPACITY, Window};
use crate::formats::corrupt;
use crate::kernels::Kernel;

/// A decoder that reads no byte of its input beyond the end of the stream.
pub(crate) struct Inflater<R> {
    input: BitReader<R>,
    kernel: Kernel,
    codes: Box<Codes>,
    window: Window,
    /// The bytes of the window that have been returned.
    delivered: usize,
    state: State,
    is_last_block: bool,
}

enum State {
    BetweenBlocks,
    Stored {
        remaining: usize,
    },
    Compressed,
    /// An error waits here until the bytes before it have been returned.
    Ended(Option<io::Error>),
}

impl<R: BufRead> Inflater<R> {
    pub fn new(input: R) -> Self {
        Inflater {
            input: BitReader::new(input),
            kernel: Kernel::default(),
            codes: Box::new(Codes::EMPTY),
            window: Window::new(),
            delivered: 0,
            state: State::BetweenBlocks,
            is_last_block: false,
        }
    }

    pub fn input(&mut self) -> &mut R {
        &mut self.input.input
    }

    /// Starts on a new stream at the next byte of the input.
    pub fn reset(&mut self) {
        self.input.skip_to_byte();
        (self.window.len, self.delivered, self.state, self.is_last_block) = (0, 0, State::BetweenBlocks, false);
    }

    /// Reads a block's header or some of its data, and returns the next state.
    fn step(&mut self) -> io::Result<State> {
        match self.state {
            State::BetweenBlocks if !self.is_last_block => self.start_block(),
            State::BetweenBlocks | State::Ended(_) => Ok(State::Ended(None)),
            State::Stored { remaining: 0 } => Ok(State::BetweenBlocks),
            State::Stored { remaining } => {
                let room = &mut self.window.bytes[self.window.len..CAPACITY.min(self.window.len + remaining)];
                let len @ 1.. = self.input.input.read(room)? else { return Err(io::ErrorKind::UnexpectedEof.into()) };
                self.window.len += len;
                Ok(State::Stored { remaining: remaining - len })
            }
            State::Compressed => {
                let BitReader { input, bits, count } = &mut self.input;
                let (window, codes, available) = (&mut self.window, &*self.codes, input.fill_buf()?);
                let used = self.kernel.vectorize(
                    #[inline(always)]
                    || window.decode_fast(codes, available, (bits, count)),
                );
                input.consume(used);
                if self.window.is_full() { Ok(State::Compressed) } else { self.decode_one() }
            }
        }
    }

    fn start_block(&mut self) -> io::Result<State> {
        self.is_last_block = self.input.take(1)? == 1;
        match self.input.take(2)? {
            0 => {
                self.input.skip_to_byte();
                let (remaining, complement) = (self.input.take(16)?, self.input.take(16)?);
                let is_valid = remaining ^ complement == 0xFFFF;
                is_valid.then_some(State::Stored { remaining }).ok_or_else(|| corrupt("a block has an invalid length"))
            }
            1 => self.codes.set_fixed().map(|()| State::Compressed),
            2 => self.codes.read(&mut self.input).map(|()| State::Compressed),
            _ => Err(corrupt("a block has an invalid type")),
        }
    }

    /// Decodes one literal, match or end of a block, with all checks.
    fn decode_one(&mut self) -> io::Result<State> {
        match self.input.take_code(&self.codes.literals)? {
            (entry, _) if entry.is_literal() => self.window.push(entry.byte()),
            (entry, _) if entry.is_end_of_block() => return Ok(State::BetweenBlocks),
            (entry, _) if !entry.is_number() => return Err(corrupt("found an invalid code")),
            (_, len) => match self.input.take_code(&self.codes.distances)? {
                (entry, distance) if entry.is_number() && distance <= self.window.len => {
                    self.window.push_match(distance, len)
                }
                _ => return Err(corrupt("found an invalid distance")),
            },
        }
        Ok(State::Compressed)
    }
}

impl<R: BufRead> Read for Inflater<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.delivered == self.window.len {
            if let State::Ended(error) = &mut self.state {
                return error.take().map_or(Ok(0), Err);
            }
            if self.window.is_full() {
                self.window.slide();
                self.delivered = self.window.len;
            }
            self.state = self.step().unwrap_or_else(|error| State::Ended(Some(error)));
        }
        let len = (&self.window.bytes[self.delivered..self.window.len]).read(buffer)?;
        self.delivered += len;
        Ok(len)
    }
}
