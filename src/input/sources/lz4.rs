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

/// The magic number, which was read already, and the rest of the frame.
type FrameBytes<R> = io::Chain<io::Cursor<[u8; 4]>, WithinFrame<R>>;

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
                let frame = io::Cursor::new(magic).chain(WithinFrame { input, cut_off: false });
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
                    let WithinFrame { input, cut_off: false } = frame.into_inner().into_inner().1 else {
                        return Err(io::ErrorKind::UnexpectedEof.into());
                    };
                    Some(State::Between { input, in_legacy_frame: false })
                }
            };
        }
    }
}

fn read_word(input: &mut impl Read) -> io::Result<[u8; 4]> {
    let mut word = [0; 4];
    input.read_exact(&mut word).map(|()| word)
}

/// Notes an end of input within a frame, which `lz4_flex` takes for the frame's end if it comes between two blocks.
struct WithinFrame<R> {
    input: R,
    cut_off: bool,
}

impl<R: Read> Read for WithinFrame<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.read(buffer).inspect(|&len| self.cut_off |= len == 0 && !buffer.is_empty())
    }
}
