//! Recognises an input by its first bytes and starts its reader.

use std::sync::Arc;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Context;
use super::chunked;
use super::source::{Opened, Source};
use crate::formats::text::TextReader;
use crate::pipeline::Output;

/// Enough to tell the format, and all of most small files.
const HEAD_BYTES: usize = 64 << 10;

pub(super) fn read<'a>(context: &'a Context, file: Arc<str>, source: Source<'a>, out: &mut Output<'a>) {
    let mut input = Opened::new(context, file.clone(), source, HEAD_BYTES);
    if let Some(encoding) = utf16(&input.head) {
        let utf8 = DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(input.into_stream());
        input = Opened::new(context, file.clone(), Source::Stream(Box::new(utf8)), HEAD_BYTES);
    }
    chunked::decode(context, TextReader::new(&context.options, file), input, out);
}

/// UTF-16 shows by its byte order mark, or by the zero byte of each ASCII character.
fn utf16(head: &[u8]) -> Option<&'static Encoding> {
    let pairs = head[..head.len().min(512)].as_chunks::<2>().0;
    let mostly_ascii = |low: usize| {
        let ascii = pairs.iter().filter(|pair| pair[1 - low] == 0 && matches!(pair[low], b'\t'..=b'~'));
        4 * ascii.count() > 3 * pairs.len()
    };
    match head {
        [0xFF, 0xFE, ..] => Some(UTF_16LE),
        [0xFE, 0xFF, ..] => Some(UTF_16BE),
        _ if mostly_ascii(0) => Some(UTF_16LE),
        _ => mostly_ascii(1).then_some(UTF_16BE),
    }
}
