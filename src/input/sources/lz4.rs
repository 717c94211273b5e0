//! Decodes LZ4 files: any sequence of frames, legacy frames and skippable frames.

use std::io::{self, BufRead, Read};

use lz4_flex::frame::FrameDecoder;

const FRAME_MAGIC: u32 = 0x184D_2204;
const LEGACY_MAGIC: u32 = 0x184C_2102;
const SKIPPABLE_MAGICS: std::ops::RangeInclusive<u32> = 0x184D_2A50..=0x184D_2A5F;
const LEGACY_BLOCK_BYTES: usize = 8 << 20;
/// The length of a legacy block whose data cannot be compressed.
const MAX_LEGACY_INPUT: u32 = (8 << 20) + (8 << 20) / 255 + 16;

pub(super) struct Lz4Decoder<R: BufRead> {
    /// `None` after the end or an error.
    state: Option<State<R>>,
    legacy_block: io::Cursor<Vec<u8>>,
}

enum State<R: BufRead> {
    /// Legacy frames have no end mark: after a block comes the length of the next, or a magic number.
    Between {
        input: R,
        in_legacy_frame: bool,
    },
    Frame(Box<FrameDecoder<FrameBytes<R>>>),
}

impl<R: BufRead> Lz4Decoder<R> {
    pub fn new(input: R) -> Self {
        Lz4Decoder { state: Some(State::Between { input, in_legacy_frame: false }), legacy_block: Default::default() }
    }

    /// Reads up to the next frame, or reads one legacy block.
    fn advance(&mut self, mut input: R, mut in_legacy_frame: bool) -> io::Result<Option<State<R>>> {
        if input.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let magic = read_word(&mut input)?;
        match u32::from_le_bytes(magic) {
            FRAME_MAGIC => {
                let frame = FrameBytes::after_magic(input)?;
                return Ok(Some(State::Frame(Box::new(FrameDecoder::new(frame)))));
            }
            LEGACY_MAGIC => in_legacy_frame = true,
            // These are zeros that pad the file.
            0 => {}
            magic if SKIPPABLE_MAGICS.contains(&magic) => {
                let len = u32::from_le_bytes(read_word(&mut input)?).into();
                if io::copy(&mut (&mut input).take(len), &mut io::sink())? < len {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
            }
            len @ ..=MAX_LEGACY_INPUT if in_legacy_frame => {
                let mut block = vec![0; len as usize];
                input.read_exact(&mut block)?;
                let content = lz4_flex::block::decompress(&block, LEGACY_BLOCK_BYTES).map_err(io::Error::other)?;
                self.legacy_block = io::Cursor::new(content);
            }
            _ => return Err(io::Error::other("found other data after a frame")),
        }
        Ok(Some(State::Between { input, in_legacy_frame }))
    }
}

impl<R: BufRead> Read for Lz4Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let len = self.legacy_block.read(buffer)?;
            if len > 0 || buffer.is_empty() {
                return Ok(len);
            }
            self.state = match self.state.take() {
                None => return Ok(0),
                Some(State::Between { input, in_legacy_frame }) => self.advance(input, in_legacy_frame)?,
                Some(State::Frame(mut frame)) => {
                    if let len @ 1.. = frame.read(buffer)? {
                        self.state = Some(State::Frame(frame));
                        return Ok(len);
                    }
                    match frame.get_ref() {
                        FrameBytes { is_cut_off: true, .. } => return Err(io::ErrorKind::UnexpectedEof.into()),
                        FrameBytes { has_ended: false, .. } => Some(State::Frame(frame)),
                        _ => Some(State::Between { input: frame.into_inner().input, in_legacy_frame: false }),
                    }
                }
            };
        }
    }
}

fn read_word(input: &mut impl Read) -> io::Result<[u8; 4]> {
    let mut word = [0; 4];
    input.read_exact(&mut word).map(|()| word)
}

/// The bytes of one frame. `lz4_flex` answers alike at an end mark, an empty block and an end of input between two
/// blocks, so the blocks are followed here to tell these apart.
struct FrameBytes<R> {
    input: R,
    /// The magic number or a block's length, which has been read and is still to be handed on.
    word: io::Cursor<[u8; 4]>,
    /// The bytes from there to the next block's length.
    rest: u64,
    has_block_checksums: bool,
    has_ended: bool,
    is_cut_off: bool,
}

impl<R: BufRead> FrameBytes<R> {
    fn after_magic(mut input: R) -> io::Result<Self> {
        let flags = *input.fill_buf()?.first().ok_or(io::ErrorKind::UnexpectedEof)?;
        let [has_dictionary, has_content_size, has_block_checksums] = [0, 3, 4].map(|bit| flags >> bit & 1 == 1);
        let rest = 3 + 4 * u64::from(has_dictionary) + 8 * u64::from(has_content_size);
        let word = io::Cursor::new(FRAME_MAGIC.to_le_bytes());
        Ok(FrameBytes { input, word, rest, has_block_checksums, has_ended: false, is_cut_off: false })
    }
}

impl<R: Read> Read for FrameBytes<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.word.position() == 4 && self.rest == 0 {
            self.is_cut_off = true;
            let word = read_word(&mut self.input)?;
            (self.word, self.has_ended, self.is_cut_off) = (io::Cursor::new(word), word == [0; 4], false);
            // The top bit says that the block is stored. After the end mark only the content's checksum can come.
            let len = u64::from(u32::from_le_bytes(word) & u32::MAX >> 1);
            self.rest = len + 4 * u64::from(self.has_block_checksums || self.has_ended);
        }
        if self.word.position() < 4 {
            return self.word.read(buffer);
        }
        let len = (&mut self.input).take(self.rest).read(buffer)?;
        self.rest -= len as u64;
        self.is_cut_off |= len == 0 && !buffer.is_empty();
        Ok(len)
    }
}
