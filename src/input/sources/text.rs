//! Turns the bytes of a text file or stream into UTF-8.

use std::io::{BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// Reads `input` as UTF-8. A byte order mark selects UTF-8 or UTF-16, and is removed. Text without one
/// is passed on as it is.
pub fn decode_text<R: Read>(input: R) -> BufReader<DecodeReaderBytes<R, Vec<u8>>> {
    BufReader::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(input))
}
