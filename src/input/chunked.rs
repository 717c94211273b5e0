//! Drives one decoder over one input, with threads working ahead on its chunks.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::context::Context;
use super::sources::{Chunk, Opened, Region, Source, Stream, fill};
use crate::batch::Severity;
use crate::error::Error;
use crate::formats::{ChunkBudget, Decoder, Guess};
use crate::pipeline::{Output, Task, Turn, lock};

/// Copied chunks fit the L2 cache. It is also the most that a decoder is fed at once.
const COPIED_CHUNK: usize = 256 << 10;
/// Each chunk is a mapping of its own, so that threads share the cost of unmapping too.
const MAPPED_CHUNK: usize = 16 << 20;

/// The state that all tasks of one input share.
struct Decoding<'a, D: Decoder> {
    context: &'a Context,
    file: Arc<str>,
    decoder: Mutex<D>,
    /// Kept apart from the decoder, so that it can be read while the decoder works.
    hint: Mutex<Option<D::Hint>>,
    /// The number of chunks that the decoder has finished.
    turn: Turn,
    stopped: AtomicBool,
    chunk_budget: Option<ChunkBudget>,
}

/// A chunk's position in its input.
#[derive(Clone, Copy)]
struct ChunkPosition {
    index: u64,
    offset: u64,
}

impl ChunkPosition {
    fn after(self, len: usize) -> ChunkPosition {
        ChunkPosition { index: self.index + 1, offset: self.offset + len as u64 }
    }
}

/// A chunk on its way through the decoder.
struct Pending<'a, A> {
    chunk: Chunk<'a>,
    fed: usize,
    guess: Option<Guess<A>>,
    /// What follows the chunk: `None` for more chunks, or how the input ended.
    end: Option<io::Result<()>>,
}

/// Decodes an input into `out`, at once if it is small and else through further tasks.
pub(super) fn decode<'a, D: Decoder + 'a>(context: &'a Context, decoder: D, input: Opened<'a>, out: &mut Output<'a>) {
    let Opened { file, head, rest, end } = match context.options.settings.chunk_bytes {
        Some(len) if len < input.head.len() => Opened::new(context, input.file.clone(), input.rewind(), len),
        _ => input,
    };
    let (chunk_budget, decoder, hint) = (decoder.chunk_budget(), Mutex::new(decoder), Mutex::new(None));
    let decoding = Arc::new(Decoding {
        context,
        file,
        decoder,
        hint,
        turn: Turn::default(),
        stopped: AtomicBool::new(false),
        chunk_budget,
    });
    let (next, is_last) = (ChunkPosition { index: 1, offset: head.len() as u64 }, end.is_some());
    decoding.clone().decode_in_order(Pending { chunk: Chunk::Read(head), fed: 0, guess: None, end }, out);
    if is_last {
        return;
    }
    // Working ahead starts after the head, which yields the first hint.
    let turn = decoding.turn.clone();
    let task = match rest {
        Source::Stored(region) => Task::new(0, move |out| {
            let zero_copy = decoding.chunk_budget.is_none_or(|chunk_budget| chunk_budget.chunk_bytes > COPIED_CHUNK)
                && region.is_zero_copy();
            let len = decoding.chunk_bytes(zero_copy.then(|| region.len()));
            decoding.schedule_chunks(region, next, len, zero_copy, out);
        }),
        Source::Stream(stream) => decoding.reading_task(stream, next),
    };
    out.then(task.at_turn(&turn, 1));
}

impl<'a, D: Decoder + 'a> Decoding<'a, D> {
    fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    fn chunk_bytes(&self, mapped_len: Option<u64>) -> usize {
        let options = &self.context.options;
        options.settings.chunk_bytes.or(self.chunk_budget.map(|chunk_budget| chunk_budget.chunk_bytes)).unwrap_or_else(
            || {
                let Some(len) = mapped_len else { return COPIED_CHUNK };
                // Planes are a quarter of the text and all of a packed file, and they live on the heap.
                let most = if options.switches.planes { MAPPED_CHUNK / 8 } else { MAPPED_CHUNK };
                let share = len / (8 * options.settings.thread_count() as u64);
                (share.min(most as u64) as usize).next_power_of_two().max(COPIED_CHUNK)
            },
        )
    }

    fn copied_weight(&self, len: usize) -> usize {
        self.chunk_budget.map_or(len, |chunk_budget| chunk_budget.weight)
    }

    /// Leaves a task for the next chunk of `region`, and one for the rest.
    fn schedule_chunks(
        self: Arc<Self>,
        mut region: Region<'a>,
        position: ChunkPosition,
        len: usize,
        zero_copy: bool,
        out: &mut Output<'a>,
    ) {
        if self.is_stopped() {
            return;
        }
        // Chunks end on multiples of their size, where large pages and blocks end too.
        let front = region.split_off_front(len as u64 - position.offset % len as u64);
        let (next, is_last) = (position.after(front.len() as usize), region.len() == 0);
        let weight = if zero_copy && !self.context.options.switches.planes && self.chunk_budget.is_none() {
            len / 16
        } else {
            self.copied_weight(len)
        };
        let decoding = self.clone();
        out.then(Task::new(weight, move |out| match front.load(zero_copy) {
            Ok(chunk) => decoding.look_ahead(chunk, position, is_last.then_some(Ok(())), out),
            Err(error) => decoding.look_ahead(Chunk::Borrowed(&[]), position, Some(Err(error)), out),
        }));
        if !is_last {
            out.then(Task::new(0, move |out| self.schedule_chunks(region, next, len, zero_copy, out)));
        }
    }

    /// A task that reads the next chunk of `stream`, and leaves one for it and one for the rest.
    fn reading_task(self: Arc<Self>, mut stream: Stream<'a>, position: ChunkPosition) -> Task<'a> {
        let len = self.chunk_bytes(None);
        // The stream may be a decompressor, with buffers of its own.
        let task = Task::new(len + (1 << 20), move |out| {
            if self.is_stopped() {
                return;
            }
            let mut buffer = self.context.buffers.take(len);
            let result = fill(&mut stream, &mut buffer);
            let (next, is_last) = (position.after(len), buffer.len() < len);
            let decoding = self.clone();
            out.then(Task::new(self.copied_weight(len), move |out| {
                decoding.look_ahead(Chunk::Read(buffer), position, is_last.then_some(result), out)
            }));
            if !is_last {
                out.then(self.reading_task(stream, next));
            }
        });
        task.critical()
    }

    fn look_ahead(
        self: Arc<Self>,
        chunk: Chunk<'a>,
        position: ChunkPosition,
        end: Option<io::Result<()>>,
        out: &mut Output<'a>,
    ) {
        let hint = lock(&self.hint).clone().filter(|_| !self.is_stopped());
        let guess = hint.and_then(|hint| D::look_ahead(&hint, position.offset, &chunk));
        let pending = Pending { chunk, fed: 0, guess, end };
        if self.turn.has_reached(position.index) {
            return self.decode_in_order(pending, out);
        }
        let turn = self.turn.clone();
        out.then(self.in_order_task(pending).at_turn(&turn, position.index));
    }

    fn in_order_task(self: Arc<Self>, pending: Pending<'a, D::Ahead>) -> Task<'a> {
        let weight = pending.chunk.weight() + pending.guess.as_ref().map_or(0, |guess| guess.heap_bytes);
        Task::new(weight, move |out| self.decode_in_order(pending, out))
    }

    /// Takes the decoder through a chunk whose turn it is.
    fn decode_in_order(self: Arc<Self>, mut pending: Pending<'a, D::Ahead>, out: &mut Output<'a>) {
        if self.is_stopped() {
            return self.turn.advance();
        }
        let mut decoder = lock(&self.decoder);
        let mut done = false;
        while !done && !decoder.stopped() && !out.is_full() {
            if decoder.has_backlog() {
                decoder.drain_backlog(out);
            } else if let Some(guess) = pending.guess.take_if(|guess| guess.range.start == pending.fed) {
                if decoder.accept(guess.ahead, guess.range.len(), out) {
                    pending.fed = guess.range.end;
                }
            } else if pending.fed < pending.chunk.len() {
                let guessed = pending.guess.as_ref().map(|guess| guess.range.start);
                let until = guessed.unwrap_or(pending.chunk.len()).min(pending.fed + COPIED_CHUNK);
                decoder.feed(&pending.chunk[pending.fed..until], out);
                pending.fed = until;
                *lock(&self.hint) = decoder.hint();
                if guessed == Some(until) {
                    decoder.prepare_for_guess();
                }
            } else {
                match pending.end.take() {
                    Some(Ok(())) => decoder.finish(out),
                    Some(Err(error)) => self.fail(error, out),
                    None => done = true,
                }
            }
        }
        if let Err(error) = pending.chunk.verify() {
            // Only a mapped chunk can fail here, and its task has put nothing else in `out`.
            out.take();
            self.fail(error, out);
        } else if decoder.stopped() {
            self.stopped.store(true, Ordering::Relaxed);
        } else if !done {
            drop(decoder);
            return out.then(self.in_order_task(pending));
        }
        drop(decoder);
        self.turn.advance();
    }

    fn fail(&self, error: io::Error, out: &mut Output<'a>) {
        out.fault(Error::from(error).in_file(&self.file), Severity::Damage, 0);
        self.stopped.store(true, Ordering::Relaxed);
    }
}
