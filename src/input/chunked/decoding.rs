//! A decoder that several tasks share, and the step that takes it through one chunk.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use crate::batch::Severity;
use crate::error::Error;
use crate::formats::{ChunkBudget, Decoder, Guess};
use crate::input::context::Context;
use crate::input::sources::{Chunk, Region};
use crate::pipeline::{Output, lock};

/// A chunk of this length fits the L2 cache. It is also the most that a decoder is fed at once.
pub(super) const COPIED_CHUNK: usize = 256 << 10;

/// The state that all tasks of one input share.
pub(super) struct Decoding<'a, D: Decoder> {
    pub context: &'a Context,
    pub chunk_budget: Option<ChunkBudget>,
    file: Arc<str>,
    decoder: Mutex<D>,
    /// This is kept apart from the decoder, so that it can be read while the decoder works.
    hint: Mutex<Option<D::Hint>>,
    stopped: AtomicBool,
}

/// A chunk on its way through the decoder.
pub(super) struct Pending<'a, A> {
    pub chunk: Chunk<'a>,
    /// The chunk's place in its file, if `chunk` is empty because its bytes have not been kept.
    pub unread: Option<Region<'a>>,
    /// The bytes of `chunk` that the decoder has passed.
    pub fed: usize,
    pub guess: Option<Guess<A>>,
    pub later_guesses: std::vec::IntoIter<Guess<A>>,
    /// The bytes that the guess was made from and that have been cut out of `chunk` since.
    pub dropped: usize,
    /// What follows the chunk: `None` for more chunks, or how the input ended.
    pub end: Option<io::Result<()>>,
}

impl<'a, A> Pending<'a, A> {
    pub fn new(chunk: Chunk<'a>, guess: Option<Guess<A>>, end: Option<io::Result<()>>) -> Self {
        Pending { chunk, unread: None, fed: 0, guess, later_guesses: Vec::new().into_iter(), dropped: 0, end }
    }

    /// A chunk of a file of which only the guesses have been kept.
    pub fn skimmed(region: Region<'a>, guesses: Vec<Guess<A>>, end: Option<io::Result<()>>) -> Self {
        region.note_progress(region.len() as usize);
        let mut later_guesses = guesses.into_iter();
        let first = Pending::new(Chunk::Borrowed(&[]), later_guesses.next(), end);
        Pending { unread: Some(region), later_guesses, ..first }
    }

    fn len(&self) -> usize {
        self.unread.as_ref().map_or(self.chunk.len(), |region| region.len() as usize)
    }

    /// Returns what the chunk and its guess count against the memory budget.
    pub fn weight(&self) -> usize {
        self.chunk.weight()
            + self.guess.iter().chain(self.later_guesses.as_slice()).map(|guess| guess.heap_bytes).sum::<usize>()
    }
}

/// How far [`Decoding::advance`] has come.
#[derive(PartialEq)]
pub(super) enum Advance {
    /// The chunk is finished, or the decoder has stopped.
    Done,
    /// The task has made enough output, and a new one must go on.
    OutputFull,
    /// The guess was wrong, and the bytes that it was made from have been dropped.
    NeedsDroppedBytes,
}

impl<'a, D: Decoder> Decoding<'a, D> {
    pub fn new(context: &'a Context, file: Arc<str>, decoder: D) -> Self {
        let (chunk_budget, decoder) = (decoder.chunk_budget(), Mutex::new(decoder));
        Decoding { context, chunk_budget, file, decoder, hint: Mutex::new(None), stopped: AtomicBool::new(false) }
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    /// Returns the length of a chunk if the user or the decoder asks for one.
    pub fn fixed_chunk_bytes(&self) -> Option<usize> {
        self.context.settings.chunk_bytes.or(self.chunk_budget.map(|budget| budget.chunk_bytes))
    }

    /// Returns the memory that working ahead on a copied chunk of `len` bytes takes.
    pub fn copied_weight(&self, len: usize) -> usize {
        self.chunk_budget.map_or(len, |budget| budget.weight)
    }

    /// Reads what can be read of a chunk at `offset` before the decoder has come there.
    pub fn guess(&self, offset: u64, chunk: &[u8]) -> Option<Guess<D::Ahead>> {
        let hint = lock(&self.hint).clone().filter(|_| !self.is_stopped())?;
        D::look_ahead(&hint, offset, chunk)
    }

    /// Takes the decoder through a chunk. All chunks before it must be finished.
    pub fn advance(&self, pending: &mut Pending<'a, D::Ahead>, out: &mut Output<'a>) -> Advance {
        if self.is_stopped() {
            return Advance::Done;
        }
        let mut decoder = lock(&self.decoder);
        let mut done = false;
        while !done && !decoder.stopped() && !out.is_full() {
            if decoder.has_backlog() {
                decoder.drain_backlog(out);
            } else if let Some(guess) = pending.guess.take_if(|guess| guess.range.start == pending.fed) {
                pending.guess = pending.later_guesses.next();
                if decoder.accept(guess.ahead, guess.range.len() + pending.dropped, out) {
                    pending.fed = guess.range.end;
                } else if pending.dropped > 0 {
                    return Advance::NeedsDroppedBytes;
                }
            } else if pending.fed < pending.len() {
                let guessed = pending.guess.as_ref().map(|guess| guess.range.start);
                let until = guessed.unwrap_or(pending.len()).min(pending.fed + COPIED_CHUNK);
                if let Some(region) = &pending.unread {
                    let mut bytes = self.context.buffers.take(until - pending.fed);
                    if let Err(error) = region.peek_exact(pending.fed as u64, &mut bytes) {
                        self.fail(error, out);
                        return Advance::Done;
                    }
                    decoder.feed(&bytes, out);
                } else {
                    decoder.feed(&pending.chunk[pending.fed..until], out);
                }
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
            return Advance::OutputFull;
        }
        Advance::Done
    }

    fn fail(&self, error: io::Error, out: &mut Output<'a>) {
        out.fault(Error::from(error).in_file(&self.file), Severity::Damage, 0);
        self.stopped.store(true, Ordering::Relaxed);
    }
}
