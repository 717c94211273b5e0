//! Schedules a task for each chunk of a file or stream.

use std::io;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::decoding::{Advance, COPIED_CHUNK, Decoding, Pending};
use super::fetching::{Fetching, Way};
use super::handover::Handover;
use crate::formats::{Decoder, Guess};
use crate::input::sources::{Chunk, Region, Stream, fill};
use crate::pipeline::{Output, Task, Turn, lock};
use crate::system::threads::thread_count;

/// Each chunk is a mapping of its own, so that threads share the cost of unmapping too.
const MAPPED_CHUNK: usize = 16 << 20;
/// A chunk that is read passes through a buffer in the cache, piece by piece.
const READ_CHUNK: usize = 4 << 20;
const CACHE_LINE: usize = 64;
/// A stream may be a decompressor, with buffers of its own.
const STREAM_WEIGHT: usize = 1 << 20;

pub(super) struct Chunks<'a, D: Decoder> {
    decoding: Arc<Decoding<'a, D>>,
    /// The number of chunks that the decoder has finished.
    turn: Turn,
    fetching: Mutex<Fetching>,
}

/// A chunk's position in its input.
#[derive(Clone, Copy)]
struct Position {
    index: u64,
    offset: u64,
}

impl Position {
    fn after(self, len: usize) -> Position {
        Position { index: self.index + 1, offset: self.offset + len as u64 }
    }
}

impl<'a, D: Decoder + 'a> Chunks<'a, D> {
    pub fn new(decoding: Arc<Decoding<'a, D>>, turn: Turn) -> Arc<Self> {
        Arc::new(Chunks { decoding, turn, fetching: Mutex::default() })
    }

    /// Returns a task that schedules the chunks of `region`, which follows a head of `head_len` bytes.
    pub fn region_task(self: Arc<Self>, region: Region<'a>, head_len: u64) -> Task<'a> {
        Task::new(0, move |out| {
            let zero_copy = self.decoding.chunk_budget.is_none_or(|budget| budget.chunk_bytes > COPIED_CHUNK)
                && region.is_zero_copy();
            let usual =
                if zero_copy || self.skims(&region) { self.mapped_chunk_bytes(region.len()) } else { COPIED_CHUNK };
            let len = self.decoding.fixed_chunk_bytes().unwrap_or(usual);
            self.schedule(region, Position { index: 1, offset: head_len }, len, zero_copy, out);
        })
    }

    /// Like [`region_task`](Self::region_task), for a stream.
    pub fn stream_task(self: Arc<Self>, stream: Stream<'a>, head_len: u64) -> Task<'a> {
        self.reading_task(stream, Position { index: 1, offset: head_len }, Handover::new())
    }

    /// Whether only the guesses are kept of a chunk. The decoder reads the few bytes between them from the file again.
    fn skims(&self, region: &Region) -> bool {
        region.is_in_file() && self.decoding.chunk_budget.is_none()
    }

    /// Returns a length that gives each thread about eight chunks of `len` bytes.
    fn mapped_chunk_bytes(&self, len: u64) -> usize {
        let settings = &self.decoding.context.settings;
        // Planes are a quarter of the text and all of a packed file, and they live on the heap.
        let most = if settings.needs.planes { MAPPED_CHUNK / 8 } else { MAPPED_CHUNK };
        let share = len / (8 * thread_count(settings.threads) as u64);
        (share.min(most as u64) as usize).next_power_of_two().max(COPIED_CHUNK)
    }

    /// Schedules a task for the next chunk of `region`, and one for the rest.
    fn schedule(
        self: Arc<Self>,
        mut region: Region<'a>,
        position: Position,
        len: usize,
        zero_copy: bool,
        out: &mut Output<'a>,
    ) {
        let decoding = &self.decoding;
        if decoding.is_stopped() {
            return;
        }
        let skims = self.skims(&region);
        let way = match (zero_copy, skims) {
            (true, true) => lock(&self.fetching).next_way(),
            (true, false) => Way::Map,
            (false, _) => Way::Read,
        };
        let step = if way == Way::Read { len.min(READ_CHUNK) } else { len };
        // Chunks end on multiples of their size, where large pages and blocks end too.
        let front = region.split_off_front(step as u64 - position.offset % step.min(READ_CHUNK) as u64);
        let (next, is_last) = (position.after(front.len() as usize), region.len() == 0);
        let holds_counts_only = !decoding.context.settings.needs.planes && decoding.chunk_budget.is_none();
        let weight = match (zero_copy || skims) && holds_counts_only {
            true => step / 16 + if way == Way::Read { COPIED_CHUNK } else { 0 },
            false => decoding.copied_weight(step),
        };
        let (chunks, end) = (self.clone(), is_last.then_some(Ok(())));
        out.then(Task::new(weight, move |out| {
            let pending = match skims {
                true => chunks.skim(&front, position, way).map(|guesses| Pending::skimmed(front, guesses, end)),
                false => front.load(zero_copy).map(|chunk| chunks.with_guess(chunk, position, end)),
            };
            let pending = pending.unwrap_or_else(|error| Pending::new(Chunk::Borrowed(&[]), None, Some(Err(error))));
            chunks.wait_for_turn(pending, position, out)
        }));
        if !is_last {
            out.then(Task::new(0, move |out| self.schedule(region, next, len, zero_copy, out)));
        }
    }

    /// Returns the guesses on a chunk of a file.
    fn skim(&self, region: &Region<'a>, position: Position, way: Way) -> io::Result<Vec<Guess<D::Ahead>>> {
        let (start, len, mut guesses) = (Instant::now(), region.len() as usize, Vec::new());
        if way == Way::Map
            && let Some(chunk) = region.map()
        {
            guesses.extend(self.decoding.guess(position.offset, &chunk));
            chunk.verify()?;
        } else {
            let (mut buffer, mut at) = (self.decoding.context.buffers.take(COPIED_CHUNK + CACHE_LINE), 0);
            let aligned = buffer.as_ptr().addr().wrapping_neg() % CACHE_LINE;
            loop {
                // Copies are fastest between equally aligned places. The byte before a line shows that it begins.
                let from = usize::saturating_sub(at, 1);
                let skipped = from.min((region.range.start as usize).wrapping_add(from) % CACHE_LINE);
                let piece = &mut buffer[aligned..][..COPIED_CHUNK.min(len - from + skipped)];
                region.peek_exact((from - skipped) as u64, piece)?;
                let guess = self.decoding.guess(position.offset + from as u64, &piece[skipped..]);
                let Some(guess) = guess.filter(|guess| from + guess.range.start >= at) else { break };
                at = from + guess.range.end;
                guesses.push(Guess { range: from + guess.range.start..at, ..guess });
                if from - skipped + piece.len() == len {
                    break;
                }
            }
        }
        // A guess that ends early says nothing of the pace.
        if guesses.last().is_some_and(|guess| guess.range.end > len - len / 16) {
            lock(&self.fetching).note(way, len, start.elapsed());
        }
        Ok(guesses)
    }

    /// Returns a task that reads the next chunk of `stream`, and schedules one for that chunk and one for the rest.
    fn reading_task(self: Arc<Self>, mut stream: Stream<'a>, position: Position, mut handover: Handover) -> Task<'a> {
        let len = self.decoding.fixed_chunk_bytes().unwrap_or(COPIED_CHUNK);
        let task = Task::new(len + STREAM_WEIGHT, move |out| {
            if self.decoding.is_stopped() {
                return;
            }
            let mut buffer = self.decoding.context.buffers.take(len);
            let result = fill(&mut stream, &mut buffer);
            let (next, is_last) = (position.after(len), buffer.len() < len);
            let (chunks, chunk, end) = (self.clone(), Chunk::Read(buffer), is_last.then_some(result));
            // A decoder with a budget takes far longer than any decompression.
            if self.decoding.chunk_budget.is_none() && handover.keeps_chunk() {
                chunks.look_ahead(chunk, position, end, out);
            } else {
                let weight = self.decoding.copied_weight(len);
                out.then(Task::new(weight, move |out| chunks.look_ahead(chunk, position, end, out)));
            }
            if !is_last {
                out.then(self.reading_task(stream, next, handover));
            }
        });
        task.critical()
    }

    fn look_ahead(
        self: Arc<Self>,
        chunk: Chunk<'a>,
        position: Position,
        end: Option<io::Result<()>>,
        out: &mut Output<'a>,
    ) {
        let pending = self.with_guess(chunk, position, end);
        self.wait_for_turn(pending, position, out)
    }

    fn with_guess(&self, chunk: Chunk<'a>, position: Position, end: Option<io::Result<()>>) -> Pending<'a, D::Ahead> {
        let guess = self.decoding.guess(position.offset, &chunk);
        Pending::new(chunk, guess, end)
    }

    fn wait_for_turn(self: Arc<Self>, pending: Pending<'a, D::Ahead>, position: Position, out: &mut Output<'a>) {
        if self.turn.has_reached(position.index) {
            return self.decode_in_order(pending, out);
        }
        let turn = self.turn.clone();
        out.then(self.in_order_task(pending).at_turn(&turn, position.index));
    }

    fn in_order_task(self: Arc<Self>, pending: Pending<'a, D::Ahead>) -> Task<'a> {
        Task::new(pending.weight(), move |out| self.decode_in_order(pending, out))
    }

    /// Takes the decoder through a chunk whose turn it is.
    pub fn decode_in_order(self: Arc<Self>, mut pending: Pending<'a, D::Ahead>, out: &mut Output<'a>) {
        if self.decoding.advance(&mut pending, out) == Advance::OutputFull {
            out.then(self.in_order_task(pending));
        } else {
            self.turn.advance();
        }
    }
}
