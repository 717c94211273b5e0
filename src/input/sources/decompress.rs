//! Streaming decompressors whose errors say that the data is damaged.

use std::io::{self, BufRead, BufReader, Read};

use bzip2::bufread::BzDecoder;
use flate2::bufread::{DeflateDecoder, GzDecoder};

use super::lz4::Lz4Decoder;
use super::source::Stream;
use crate::error::Error;
use crate::input::detect::{Codec, Format};

/// A decoder may keep a window of 128 MiB, which is what `zstd --ultra -22` and `--long` need.
const WINDOW_LOG: u32 = 27;
const INPUT_BYTES: usize = 64 << 10;

type Compressed<'a> = BufReader<Underlying<'a>>;

pub(in crate::input) fn decoder<'a>(codec: Codec, input: Stream<'a>) -> io::Result<Stream<'a>> {
    let input = buffered(input);
    let decoder: Stream = match codec {
        Codec::Gzip => Box::new(Members(Some(GzDecoder::new(input)))),
        Codec::Bzip2 => Box::new(Members(Some(BzDecoder::new(input)))),
        Codec::Lz4 => Box::new(Lz4Decoder::new(input)),
        Codec::Zstd => {
            let mut decoder = zstd::Decoder::with_buffer(input)?;
            decoder.window_log_max(WINDOW_LOG)?;
            Box::new(decoder)
        }
        Codec::Xz => {
            let stream = liblzma::stream::Stream::new_stream_decoder(
                (1 << WINDOW_LOG) + (1 << 20),
                liblzma::stream::CONCATENATED,
            )?;
            Box::new(liblzma::bufread::XzDecoder::new_stream(input, stream))
        }
    };
    Ok(Box::new(Explained { decoder, name: Format::Compressed(codec).name() }))
}

/// The raw deflate of a zip member.
pub(in crate::input) fn inflate(input: Stream<'_>) -> Stream<'_> {
    Box::new(Explained { decoder: Box::new(DeflateDecoder::new(buffered(input))), name: "deflate" })
}

fn buffered(input: Stream<'_>) -> Compressed<'_> {
    BufReader::with_capacity(INPUT_BYTES, Underlying(input))
}

/// Marks the errors of the compressed input as ours, so that they are not taken for the decoder's.
struct Underlying<'a>(Stream<'a>);

impl Read for Underlying<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.0.read(buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => return result.map_err(|error| Error::from(error).into()),
            }
        }
    }
}

struct Explained<'a> {
    decoder: Stream<'a>,
    name: &'static str,
}

impl Read for Explained<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(buffer).map_err(|error| {
            let explain = |error: io::Error| match error.to_string() {
                _ if error.kind() == io::ErrorKind::UnexpectedEof => format!("the {} data is cut off", self.name),
                cause if cause.contains("memory") => {
                    format!(
                        "the {} data needs a window of over {} MiB; decompress it into a pipe",
                        self.name,
                        1 << (WINDOW_LOG - 20)
                    )
                }
                cause => format!("the {} data is damaged: {cause}", self.name),
            };
            error.downcast::<Error>().unwrap_or_else(|error| Error::data(explain(error))).into()
        })
    }
}

/// A decoder that stops at the end of one gzip member or bzip2 stream.
trait Member: Read {
    fn input(&mut self) -> &mut dyn BufRead;

    fn into_next(self) -> Self;
}

impl<R: BufRead> Member for GzDecoder<R> {
    fn input(&mut self) -> &mut dyn BufRead {
        self.get_mut()
    }

    fn into_next(self) -> Self {
        GzDecoder::new(self.into_inner())
    }
}

impl<R: BufRead> Member for BzDecoder<R> {
    fn input(&mut self) -> &mut dyn BufRead {
        self.get_mut()
    }

    fn into_next(self) -> Self {
        BzDecoder::new(self.into_inner())
    }
}

/// Decodes all members of a file. Unlike the libraries' own such decoders it allows zeros after a member,
/// which tapes and block devices add.
struct Members<M>(Option<M>);

impl<M: Member> Read for Members<M> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let len = member.read(buffer)?;
            if len > 0 || buffer.is_empty() {
                return Ok(len);
            }
            let input = member.input();
            while let zeros @ 1.. = input.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                input.consume(zeros);
            }
            let more = !input.fill_buf()?.is_empty();
            self.0 = self.0.take().filter(|_| more).map(Member::into_next);
        }
        Ok(0)
    }
}
