//! Streaming decompressors whose errors say that the data is damaged.

use std::io::{self, BufReader, Read};
use std::sync::{Arc, Mutex};

use super::lz4::Lz4Decoder;
use super::stream::{ReadWith, Stream};
use crate::error::Error;
use crate::formats::bzip2::Bzip2Decoder;
use crate::formats::deflate::DeflateDecoder;
use crate::formats::frames::{FrameRange, Framing, xz};
use crate::input::detect::{Codec, Format};
use crate::pipeline::lock;

/// A decoder may keep a window of 128 MiB, which is what `zstd --ultra -22` and `--long` need.
const WINDOW_LOG: u32 = 27;
const INPUT_BYTES: usize = 64 << 10;

/// Decompresses a whole file.
pub(in crate::input) fn decoder<'a>(codec: Codec, input: Stream<'a>) -> io::Result<Stream<'a>> {
    Ok(Box::new(Explained {
        decoder: bare_decoder(codec, input)?,
        name: Format::Compressed(codec).name(),
        ends_file: true,
    }))
}

/// What is known of the end of some frames.
#[derive(Clone, Copy)]
pub(crate) struct FrameBounds {
    /// The length that the content must have. It is required for xz.
    pub content_bytes: Option<u64>,
    pub ends_file: bool,
}

/// Decompresses whole frames from the middle of a file.
pub(crate) fn frames<'a>(framing: Framing, input: Stream<'a>, bounds: FrameBounds) -> io::Result<Stream<'a>> {
    let (codec, input): (_, Stream) = match framing {
        Framing::Zstd => (Codec::Zstd, input),
        Framing::Gzip => (Codec::Gzip, input),
        Framing::Bzip2 => (Codec::Bzip2, input),
        Framing::Xz { check } => (Codec::Xz, Box::new(io::Cursor::new(xz::stream_header(check)).chain(input))),
    };
    let mut decoder = bare_decoder(codec, input)?;
    if let Some(remaining) = bounds.content_bytes {
        decoder = Box::new(ExactLength { decoder, remaining, lacks_index: codec == Codec::Xz });
    }
    Ok(Box::new(Explained { decoder, name: Format::Compressed(codec).name(), ends_file: bounds.ends_file }))
}

/// Decompresses the share of one split. `input` starts with its first frame.
pub(in crate::input) fn frame_range<'a>(range: &FrameRange, input: Stream<'a>) -> io::Result<Stream<'a>> {
    let input = SharedStream(Arc::new(Mutex::new(input)));
    let own_input = Box::new(input.clone().take(range.stored.end - range.stored.start));
    let mut own =
        frames(range.framing, own_input, FrameBounds { content_bytes: Some(range.content_bytes), ends_file: false })?;
    io::copy(&mut (&mut own).take(range.skip), &mut io::sink())?;
    if range.overhang == 0 {
        return Ok(own);
    }
    // Some decoders read their header as soon as they are made, so the second one has to wait for the first.
    let (framing, mut next) = (range.framing, None);
    let read_next = move |buffer: &mut [u8]| match &mut next {
        Some(next) => Read::read(next, buffer),
        None => {
            let bounds = FrameBounds { content_bytes: None, ends_file: false };
            next.insert(frames(framing, Box::new(input.clone()), bounds)?).read(buffer)
        }
    };
    Ok(Box::new(own.chain(ReadWith(read_next).take(range.overhang))))
}

fn bare_decoder<'a>(codec: Codec, input: Stream<'a>) -> io::Result<Stream<'a>> {
    let input = buffered(input);
    Ok(match codec {
        Codec::Gzip => Box::new(DeflateDecoder::gzip(input)),
        Codec::Bzip2 => Box::new(Bzip2Decoder::new(input)),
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
    })
}

/// Decompresses the raw deflate stream of a zip member.
#[cfg(feature = "archives")]
pub(in crate::input) fn inflate(input: Stream<'_>) -> Stream<'_> {
    Box::new(Explained { decoder: Box::new(DeflateDecoder::raw(buffered(input))), name: "deflate", ends_file: true })
}

fn buffered(input: Stream<'_>) -> BufReader<Underlying<'_>> {
    BufReader::with_capacity(INPUT_BYTES, Underlying(input))
}

/// Wraps read errors of the compressed input in our error type, to tell them from the decoder's errors.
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

#[derive(Clone)]
struct SharedStream<'a>(Arc<Mutex<Stream<'a>>>);

impl Read for SharedStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        lock(&self.0).read(buffer)
    }
}

/// A decoder whose content must have a known length.
struct ExactLength<'a> {
    decoder: Stream<'a>,
    remaining: u64,
    /// Blocks of xz come without the index that ends their stream, so the decoder takes them for cut off.
    lacks_index: bool,
}

impl Read for ExactLength<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = match self.decoder.read(buffer) {
            Err(error) if self.lacks_index && error.kind() == io::ErrorKind::UnexpectedEof => 0,
            result => result?,
        };
        let ends_early = len == 0 && !buffer.is_empty() && self.remaining > 0;
        if ends_early || len as u64 > self.remaining {
            return Err(Error::data("a compressed frame does not have the expected length").into());
        }
        self.remaining -= len as u64;
        Ok(len)
    }
}

/// Turns a decoder's errors into messages about the data.
struct Explained<'a> {
    decoder: Stream<'a>,
    name: &'static str,
    /// Whether the input ends with the file, and not with a frame in its middle.
    ends_file: bool,
}

impl Read for Explained<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(buffer).map_err(|error| {
            let explain = |error: io::Error| match error.to_string() {
                _ if error.kind() == io::ErrorKind::UnexpectedEof && self.ends_file => {
                    format!("the {} data is cut off", self.name)
                }
                _ if error.kind() == io::ErrorKind::UnexpectedEof => {
                    format!("the {} data is damaged: a frame ends early", self.name)
                }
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
