//! Decompresses deflate and gzip streams with zlib-rs.
//!
//! The readers of `flate2` drop what they decoded in the call that meets damage. The cases before an error would then
//! depend on the sizes of buffers, and on how a pipe delivers its bytes.

use std::io::{self, BufRead, Read};

use flate2::{Decompress, DecompressError, FlushDecompress, Status};

use super::corrupt;

/// The largest window of the format, 32 KiB.
const WINDOW_LOG: u8 = 15;

pub(crate) struct DeflateDecoder<R> {
    input: R,
    stream: Decompress,
    is_gzip: bool,
    state: State,
}

enum State {
    InStream,
    AfterStream,
    /// The cause waits here until the bytes before the damage have been returned.
    Damaged(&'static str),
}

impl<R: BufRead> DeflateDecoder<R> {
    /// Decodes one stream without a header, as a zip member has it.
    #[cfg(feature = "archives")]
    pub fn raw(input: R) -> Self {
        DeflateDecoder { input, stream: Decompress::new(false), is_gzip: false, state: State::InStream }
    }

    /// Decodes all members of a gzip file.
    pub fn gzip(input: R) -> Self {
        DeflateDecoder { input, stream: Decompress::new_gzip(WINDOW_LOG), is_gzip: true, state: State::InStream }
    }

    /// Passes the zeros that tapes and block devices add, and returns whether anything follows them.
    fn has_next_member(&mut self) -> io::Result<bool> {
        while let zeros @ 1.. = self.input.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
            self.input.consume(zeros);
        }
        Ok(!self.input.fill_buf()?.is_empty())
    }
}

impl<R: BufRead> Read for DeflateDecoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut len = 0;
        while len == 0 && !buffer.is_empty() {
            match self.state {
                State::InStream => {}
                State::AfterStream => {
                    if !(self.is_gzip && self.has_next_member()?) {
                        break;
                    }
                    self.stream = Decompress::new_gzip(WINDOW_LOG);
                }
                State::Damaged(cause) => return Err(corrupt(cause)),
            }
            let (read_before, written_before) = (self.stream.total_in(), self.stream.total_out());
            let status = self.stream.decompress(self.input.fill_buf()?, buffer, FlushDecompress::None);
            let read = (self.stream.total_in() - read_before) as usize;
            len = (self.stream.total_out() - written_before) as usize;
            self.input.consume(read);
            self.state = match status {
                Ok(Status::StreamEnd) => State::AfterStream,
                Ok(_) if read == 0 && len == 0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                Ok(_) => State::InStream,
                Err(error) => State::Damaged(cause_of(&error)),
            };
        }
        Ok(len)
    }
}

/// Puts zlib's messages into plain words.
fn cause_of(error: &DecompressError) -> &'static str {
    match error.message().unwrap_or_default() {
        "incorrect data check" | "incorrect length check" => "its checksum or length is wrong",
        "header crc mismatch" => "the checksum of a header is wrong",
        "incorrect header check" | "unknown compression method" | "unknown header flags set" => {
            "found an invalid header"
        }
        _ => "found an invalid block",
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufReader, Write};

    use super::*;

    fn member(content: &[u8]) -> Vec<u8> {
        let builder = flate2::GzBuilder::new().extra(*b"AB\x01\0x").filename("name").comment("text");
        let mut encoder = builder.write(Vec::new(), flate2::Compression::default());
        encoder.write_all(content).unwrap();
        encoder.finish().unwrap()
    }

    /// Returns the content and the error, after checking that the sizes of the buffers change neither.
    fn decode(file: &[u8]) -> (Vec<u8>, String) {
        let outcomes = [(1, 1), (1, 1 << 16), (17, 300), (1 << 16, 1 << 16)].map(|(input_bytes, output_bytes)| {
            let decoder = DeflateDecoder::gzip(BufReader::with_capacity(input_bytes, file));
            let (mut bytes, mut content) = (BufReader::with_capacity(output_bytes, decoder).bytes(), Vec::new());
            let result = bytes.try_for_each(|byte| byte.map(|byte| content.push(byte)));
            (content, result.err().map(|error| error.to_string()).unwrap_or_default())
        });
        assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]));
        outcomes[0].clone()
    }

    #[test]
    fn a_flipped_bit_or_a_cut_never_passes_as_other_content() {
        let content: Vec<u8> = (0..300).flat_map(|number| (number * number % 97).to_string().into_bytes()).collect();
        let file = member(&content);
        for at in 0..file.len() {
            let (start, error) = decode(&file[..at]);
            assert!(content.starts_with(&start) && error == "unexpected end of file", "cut at {at}");
            for bit in 0..8 {
                let (found, error) = decode(&[&file[..at], &[file[at] ^ 1 << bit], &file[at + 1..]].concat());
                assert!(found == content || !error.is_empty(), "byte {at}");
                assert!(at < file.len() - 8 || found == content && error == "its checksum or length is wrong");
            }
        }
    }

    #[test]
    fn only_zeros_and_members_may_follow_a_member() {
        let file = [member(b"one "), member(b""), vec![0; 40], member(b"two"), vec![0; 3]].concat();
        assert_eq!(decode(&file), (b"one two".into(), String::new()));
        assert_eq!(decode(&[&file[..], b"text"].concat()), (b"one two".into(), "found an invalid header".into()));
    }
}
