//! Readers and writers of the file formats. They work on bytes, and know neither files nor threads.

#[cfg(feature = "compression")]
pub(crate) mod bzip2;
pub(crate) mod charset;
#[cfg(feature = "compression")]
pub(crate) mod deflate;
pub(crate) mod diagrams;
mod draft;
pub(crate) mod frames;
pub(crate) mod games;
pub(crate) mod leela;
mod lines;
pub(crate) mod npy;
pub(crate) mod packed;
mod pattern;
pub(crate) mod records;
pub(crate) mod servers;
pub(crate) mod sgf;
pub(crate) mod table;
pub(crate) mod text;

use std::ops::Range;

pub(crate) use pattern::parse_diagram;

use crate::batch::{Collector, Origin, Run};
use crate::board::Size;

/// A reader that is fed its input in order, in pieces cut anywhere.
///
/// `feed` and `finish` alone define the result. The other methods let threads work ahead on later
/// chunks from a guess, which `accept` checks once the reader has come that far.
///
/// The input may be a mapping of a file that changes, so a `str` is made only of a copy.
pub(crate) trait Decoder: Send {
    /// What another thread must know to guess where records begin.
    type Hint: Clone + Send;
    /// Records read from a guess.
    type Ahead: Send;

    fn feed(&mut self, bytes: &[u8], out: &mut Collector);

    /// The input has ended.
    fn finish(&mut self, out: &mut Collector);

    /// Whether some input has been fed whose results are still due. A reader whose results can be far
    /// larger than its input gives them in steps, through [`drain_backlog`](Self::drain_backlog).
    fn has_backlog(&self) -> bool {
        false
    }

    fn drain_backlog(&mut self, _out: &mut Collector) {}

    /// Tells the reader that a guess comes next, so it should finish any work that it has deferred.
    fn prepare_for_guess(&mut self) {}

    /// Returns the chunk size and memory estimate of a reader that is far slower than memory.
    fn chunk_budget(&self) -> Option<ChunkBudget> {
        None
    }

    /// Whether the reader has met an error from which it cannot recover.
    fn stopped(&self) -> bool;

    fn hint(&self) -> Option<Self::Hint>;

    /// Reads what it can of `chunk`, which starts `offset` bytes into the input.
    fn look_ahead(hint: &Self::Hint, offset: u64, chunk: &[u8]) -> Option<Guess<Self::Ahead>>;

    /// Takes `ahead` in place of the next `len` bytes, if feeding them would have given the same.
    fn accept(&mut self, ahead: Self::Ahead, len: usize, out: &mut Collector) -> bool;
}

/// How to read a range that is not a whole file. `last` says whether the file ends with it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(tag = "format", rename_all = "lowercase")]
pub(crate) enum Resume {
    /// `at` is `None` at the start of the file.
    Text {
        at: Option<text::Checkpoint>,
        last: bool,
        /// `None` for judge text.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        symbols: Option<text::Spelling>,
    },
    Packed {
        block: u64,
        boards_before: u64,
        last: bool,
    },
    Games {
        before: games::Progress,
        last: bool,
    },
    /// Frames of a compressed file, and how to read their content.
    Frames {
        frames: frames::FrameRange,
        content: Box<Resume>,
    },
}

impl Resume {
    /// Whether a reader can start from this, which may have been edited. No number may reach `max`.
    pub fn is_sound(&self, max: u64) -> bool {
        match self {
            Resume::Text { symbols: Some(symbols), .. } if !symbols.is_sound() => false,
            Resume::Text { at, .. } => at.as_ref().is_none_or(|at| {
                let within_dump = at.header.is_none_or(|header| at.seen < header.boards);
                Size::for_text(at.side).is_ok() && within_dump && at.line.max(at.boards).max(at.seen) < max
            }),
            Resume::Packed { block, boards_before, .. } => {
                *block < max / packed::block::BLOCK_BYTES as u64 && *boards_before < max
            }
            Resume::Games { before, .. } => before.is_sound(),
            Resume::Frames { frames, content } => {
                frames.is_sound(max) && !matches!(**content, Resume::Frames { .. }) && content.is_sound(max)
            }
        }
    }
}

/// The chunk size that suits a reader, and the memory that working ahead on one takes.
#[derive(Clone, Copy)]
pub(crate) struct ChunkBudget {
    pub chunk_bytes: usize,
    pub weight: usize,
}

/// The result of [`Decoder::look_ahead`].
pub(crate) struct Guess<A> {
    /// The part of the chunk that was read.
    pub range: Range<usize>,
    pub ahead: A,
    pub heap_bytes: usize,
}

/// A guess holds at most this many boards, which bounds its memory when boards are tiny.
const MAX_BOARDS_AHEAD: usize = 200_000;

/// Returns the distance from `offset` to the next record, given that one starts at `anchor`.
fn distance_to_record(offset: u64, anchor: u64, stride: usize) -> usize {
    let stride = stride as u64;
    ((anchor % stride + stride - offset % stride) % stride) as usize
}

/// Reassembles records of a fixed length from pieces cut anywhere.
struct Records {
    len: usize,
    partial: Vec<u8>,
}

impl Records {
    fn new(len: usize) -> Records {
        Records { len, partial: Vec::new() }
    }

    /// Calls `read` with whole records, one or many at a time.
    fn feed(&mut self, mut bytes: &[u8], mut read: impl FnMut(&[u8])) {
        if !self.partial.is_empty() {
            let (missing, rest) = bytes.split_at(bytes.len().min(self.len - self.partial.len()));
            self.partial.extend_from_slice(missing);
            if self.partial.len() < self.len {
                return;
            }
            read(&self.partial);
            self.partial.clear();
            bytes = rest;
        }
        let (whole, rest) = bytes.split_at(bytes.len() - bytes.len() % self.len);
        if !whole.is_empty() {
            read(whole);
        }
        self.partial.extend_from_slice(rest);
    }

    /// Returns the bytes of an incomplete last record.
    fn partial(&self) -> &[u8] {
        &self.partial
    }
}

/// Appends boards to a run-length list of board sizes.
fn tally_size(sizes: &mut Vec<(Size, usize)>, size: Size, boards: usize) {
    match sizes.last_mut() {
        Some((last, count)) if *last == size => *count += boards,
        _ => sizes.push((size, boards)),
    }
}

/// Pushes boards with the sizes in `sizes`, which override the size in the origin of `all`.
fn push_by_size(mut all: Run, sizes: &[(Size, usize)], out: &mut Collector) {
    let mut origin: Origin = all.origin.clone();
    for &(size, len) in sizes {
        origin.size = size;
        out.push(Run { origin: &origin, ..all.split_off_front(len, size) });
    }
}

/// The error of a decompressor.
#[cfg(feature = "compression")]
fn corrupt(cause: &'static str) -> std::io::Error {
    std::io::Error::new(std::io::ErrorKind::InvalidData, cause)
}
