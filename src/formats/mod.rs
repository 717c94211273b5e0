//! Readers and writers of the file formats. They see bytes, never files or threads.

pub(crate) mod npy;
pub(crate) mod packed;
pub(crate) mod text;

use std::ops::Range;

use crate::batch::Collector;

/// A reader that is fed its input in order, in pieces cut anywhere.
///
/// `feed` and `finish` alone define the result. The other methods let threads work ahead on later
/// chunks from a guess, which `accept` checks once the reader has come that far.
pub(crate) trait Decoder: Send {
    /// What another thread must know to guess where records begin.
    type Hint: Clone + Send;
    /// Records read from a guess.
    type Ahead: Send;

    fn feed(&mut self, bytes: &[u8], out: &mut Collector);

    /// The input has ended.
    fn finish(&mut self, out: &mut Collector);

    /// Whether the reader has met a fault that it cannot pass.
    fn stopped(&self) -> bool;

    fn hint(&self) -> Option<Self::Hint>;

    /// Reads what it can of `chunk`, which starts `offset` bytes into the input.
    fn look_ahead(hint: &Self::Hint, offset: u64, chunk: &[u8]) -> Option<Guess<Self::Ahead>>;

    /// Takes `ahead` in place of the next `len` bytes, if feeding them would have given the same.
    fn accept(&mut self, ahead: Self::Ahead, len: usize, out: &mut Collector) -> bool;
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

/// The distance from `offset` to the next record, given that one starts at `anchor`.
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

    /// The start of a record whose end has not come.
    fn partial(&self) -> &[u8] {
        &self.partial
    }
}
