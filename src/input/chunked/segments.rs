//! Decompresses and counts the segments of one input on all cores.
//!
//! A thread that is ahead of the decoder counts each chunk as it comes out of the decompressor, and keeps
//! only the counts and the few bytes at the chunk's edges. So it needs little memory however far a frame
//! expands. If the decoder then rejects such a guess, the segment is decompressed a second time.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use super::decoding::{Advance, COPIED_CHUNK, Decoding, Pending};
use crate::formats::Decoder;
use crate::input::sources::segments::{Extent, Segment, Segments, Splitter, StoredFrames};
use crate::input::sources::{Chunk, Stream, fill};
use crate::pipeline::{AdvanceOnDrop, Output, Task, Turn, lock};
use crate::system::threads::thread_count;

/// What a decompressor counts against the memory budget. Its window comes on top, once for each core.
const DECOMPRESSOR_WEIGHT: usize = 1 << 20;
/// Guesses wait in groups of up to this many chunks, which keeps the pipeline's queue short.
const CHUNKS_A_STEP: usize = 8;
/// Threads keep all bytes while more than one segment in this many has been decompressed twice.
const SEGMENTS_A_REPEAT: u64 = 8;

/// The state that all segments of one input share.
struct Shared<'a, D: Decoder> {
    decoding: Arc<Decoding<'a, D>>,
    history: Mutex<History>,
    /// The number of segments whose decompressor has finished.
    decompressed: Turn,
    /// The most segments that are decompressed at a time.
    cores: u64,
}

/// What the segments that the decoder has finished tell about later ones.
struct History {
    /// The point that the decoder has reached, by the frame headers and in bytes of content.
    extent: Extent,
    offset: u64,
    /// The mean length of the last frames that did not record theirs. Compressors make all frames equally long.
    unsized_frame_bytes: Option<u64>,
    segments: u64,
    repeats: u64,
}

impl History {
    /// Predicts where the content of a later segment starts.
    fn offset_at(&self, start: Extent) -> Option<u64> {
        let unsized_bytes = match start.unsized_frames.checked_sub(self.extent.unsized_frames)? {
            0 => 0,
            frames => frames.checked_mul(self.unsized_frame_bytes?)?,
        };
        Some(self.offset + start.recorded_bytes.checked_sub(self.extent.recorded_bytes)? + unsized_bytes)
    }

    fn finish_segment(&mut self, end: Extent, content_bytes: u64) {
        let unsized_bytes = content_bytes.saturating_sub(end.recorded_bytes - self.extent.recorded_bytes);
        let mean = unsized_bytes.checked_div(end.unsized_frames - self.extent.unsized_frames);
        self.unsized_frame_bytes = mean.or(self.unsized_frame_bytes);
        (self.extent, self.offset, self.segments) = (end, self.offset + content_bytes, self.segments + 1);
    }

    fn guesses_are_reliable(&self) -> bool {
        self.repeats * SEGMENTS_A_REPEAT <= self.segments
    }
}

/// Returns the task for an input of which `head_len` bytes have been read. `head_done` advances once they are decoded.
pub(super) fn task<'a, D: Decoder + 'a>(
    decoding: Arc<Decoding<'a, D>>,
    Segments { current, rest }: Segments<'a>,
    head_len: u64,
    head_done: Turn,
) -> Task<'a> {
    Task::new(DECOMPRESSOR_WEIGHT + current.held_bytes, move |out| {
        let (extent, offset) = (current.extent.start, head_len - current.bytes_read);
        let history = Mutex::new(History { extent, offset, unsized_frame_bytes: None, segments: 0, repeats: 0 });
        let cores = thread_count(decoding.context.settings.threads).min(thread_count(0)) as u64;
        Arc::new(Shared { decoding, history, decompressed: Turn::default(), cores })
            .schedule(current, 0, head_done, rest, out);
    })
}

impl<'a, D: Decoder + 'a> Shared<'a, D> {
    /// Schedules a task for segment number `index`, and one that finds the next segment.
    fn schedule(
        self: Arc<Self>,
        segment: Segment<'a>,
        index: u64,
        previous: Turn,
        mut rest: Splitter<'a>,
        out: &mut Output<'a>,
    ) {
        let Segment { content, bytes_read, frames, held_bytes, extent, is_last } = segment;
        let finished = Turn::default();
        let segment =
            ActiveSegment { shared: self.clone(), frames, held_bytes, extent, is_last, _finished: finished.on_drop() };
        let pass = Pass {
            may_drop: segment.frames.is_some() && bytes_read == 0,
            segment: Arc::new(segment),
            abandoned: Arc::default(),
            content,
            bytes_read,
            bytes_decoded: 0,
            previous,
            _decompressed: Some(self.decompressed.on_drop()),
        };
        out.then(pass.into_task());
        if !is_last {
            let (decompressed, free_core) = (self.decompressed.clone(), (index + 2).saturating_sub(self.cores));
            let find_next = move |out: &mut Output<'a>| {
                if !self.decoding.is_stopped() {
                    self.schedule(rest.next_segment(), index + 1, finished, rest, out);
                }
            };
            out.then(Task::new(DECOMPRESSOR_WEIGHT, find_next).at_turn(&decompressed, free_core));
        }
    }
}

/// A segment that some task still works on. The decoder may start on the next one once this is dropped.
struct ActiveSegment<'a, D: Decoder> {
    shared: Arc<Shared<'a, D>>,
    frames: Option<StoredFrames<'a>>,
    held_bytes: usize,
    extent: Range<Extent>,
    is_last: bool,
    _finished: AdvanceOnDrop,
}

/// One decompression of a segment.
struct Pass<'a, D: Decoder> {
    segment: Arc<ActiveSegment<'a, D>>,
    /// Set when a second pass takes over, which makes the remaining steps of this one worthless.
    abandoned: Arc<AtomicBool>,
    content: Stream<'a>,
    bytes_read: u64,
    /// The bytes that the decoder has had from an earlier pass.
    bytes_decoded: u64,
    /// Advances once the decoder has finished all that comes before the next step.
    previous: Turn,
    /// Whether a second pass could bring back bytes that are dropped.
    may_drop: bool,
    _decompressed: Option<AdvanceOnDrop>,
}

/// Chunks of one pass that wait for the decoder.
struct Step<'a, D: Decoder> {
    segment: Arc<ActiveSegment<'a, D>>,
    abandoned: Arc<AtomicBool>,
    /// Each chunk with its offset in the segment.
    chunks: VecDeque<(u64, Pending<'a, D::Ahead>)>,
    /// The length of the segment's content, if it ends with this step.
    segment_bytes: Option<u64>,
    _finished: AdvanceOnDrop,
}

impl<'a, D: Decoder + 'a> Pass<'a, D> {
    fn into_task(self) -> Task<'a> {
        Task::new(DECOMPRESSOR_WEIGHT + self.segment.held_bytes, move |out| self.decompress_step(out))
    }

    /// Decompresses a few chunks, hands them on, and schedules a task for the rest of the segment.
    fn decompress_step(mut self, out: &mut Output<'a>) {
        let shared = self.segment.shared.clone();
        let decoding = &shared.decoding;
        if decoding.is_stopped() || self.abandoned.load(Ordering::Relaxed) {
            return;
        }
        let finished = Turn::default();
        let previous = std::mem::replace(&mut self.previous, finished.clone());
        let (start, reliable) = {
            let history = lock(&shared.history);
            (history.offset_at(self.segment.extent.start), history.guesses_are_reliable())
        };
        let mut step = Step {
            segment: self.segment.clone(),
            abandoned: self.abandoned.clone(),
            chunks: VecDeque::new(),
            segment_bytes: None,
            _finished: finished.on_drop(),
        };
        let is_slow_reader = decoding.chunk_budget.is_some();
        let guesses_now = !is_slow_reader && !previous.has_reached(1);
        loop {
            let (offset, mut pending) = self.next_chunk(&mut step.segment_bytes);
            if guesses_now {
                pending.guess = start.and_then(|start| decoding.guess(start + offset, &pending.chunk));
                if self.may_drop && reliable {
                    drop_guessed_bytes(&mut pending);
                }
            }
            step.chunks.push_back((offset, pending));
            let is_full = step.chunks.len() == CHUNKS_A_STEP || step.weight() >= COPIED_CHUNK;
            if !guesses_now || is_full || step.segment_bytes.is_some() {
                break;
            }
        }
        let is_finished = step.segment_bytes.is_some();
        if is_slow_reader {
            // Reading the chunk takes longer than decompressing it, so another thread should go on meanwhile.
            out.then(Task::new(decoding.copied_weight(0), move |out| {
                for (offset, pending) in &mut step.chunks {
                    let decoding = &step.segment.shared.decoding;
                    pending.guess = start.and_then(|start| decoding.guess(start + *offset, &pending.chunk));
                }
                step.decode_after(&previous, out);
            }));
        } else {
            step.decode_after(&previous, out);
        }
        if !is_finished {
            out.then(self.into_task());
        }
    }

    /// Returns the next chunk and its offset in the segment. Sets `segment_bytes` if it is the last.
    fn next_chunk(&mut self, segment_bytes: &mut Option<u64>) -> (u64, Pending<'a, D::Ahead>) {
        let decoding = &self.segment.shared.decoding;
        let len = decoding.fixed_chunk_bytes().unwrap_or(COPIED_CHUNK);
        let mut buffer = decoding.context.buffers.take(len);
        // Both passes read the same chunks, because what a decompressor gives before an error depends on them.
        let result = loop {
            let result = fill(&mut self.content, &mut buffer);
            self.bytes_read += buffer.len() as u64;
            if self.bytes_read > self.bytes_decoded || buffer.len() < len {
                break result;
            }
        };
        let offset = self.bytes_read - buffer.len() as u64;
        let fed = (self.bytes_decoded.saturating_sub(offset) as usize).min(buffer.len());
        *segment_bytes = (buffer.len() < len).then_some(self.bytes_read);
        let ends_input = result.is_err() || segment_bytes.is_some() && self.segment.is_last;
        // A short chunk would hold on to a whole buffer while it waits.
        let chunk = if buffer.len() < len / 2 { Chunk::Owned(buffer.to_vec()) } else { Chunk::Read(buffer) };
        (offset, Pending { fed, ..Pending::new(chunk, None, ends_input.then_some(result)) })
    }
}

/// Cuts the bytes that a guess stands for out of its chunk, if they are most of it.
fn drop_guessed_bytes<A>(pending: &mut Pending<A>) {
    if let Some(guess) = pending.guess.as_mut().filter(|guess| 2 * guess.range.len() > pending.chunk.len()) {
        let Range { start, end } = guess.range;
        pending.chunk = Chunk::Owned([&pending.chunk[..start], &pending.chunk[end..]].concat());
        (pending.dropped, guess.range) = (end - start, start..start);
    }
}

impl<'a, D: Decoder + 'a> Step<'a, D> {
    fn weight(&self) -> usize {
        self.chunks.iter().map(|(_, pending)| pending.weight()).sum()
    }

    fn into_task(self) -> Task<'a> {
        // The last step keeps the compressed bytes alive once its pass is over.
        let held_bytes = self.segment_bytes.map_or(0, |_| self.segment.held_bytes);
        Task::new(self.weight() + held_bytes, move |out| self.decode(out))
    }

    fn decode_after(self, previous: &Turn, out: &mut Output<'a>) {
        if previous.has_reached(1) { self.decode(out) } else { out.then(self.into_task().at_turn(previous, 1)) }
    }

    fn decode(mut self, out: &mut Output<'a>) {
        if self.abandoned.load(Ordering::Relaxed) {
            return;
        }
        while let Some((offset, pending)) = self.chunks.front_mut() {
            match self.segment.shared.decoding.advance(pending, out) {
                Advance::Done => _ = self.chunks.pop_front(),
                Advance::OutputFull => return out.then(self.into_task()),
                Advance::NeedsDroppedBytes => {
                    let bytes_decoded = *offset + pending.fed as u64;
                    return self.start_second_pass(bytes_decoded, out);
                }
            }
        }
        // Once the decoder has stopped, steps no longer wait for each other.
        if let Some(content_bytes) = self.segment_bytes.filter(|_| !self.segment.shared.decoding.is_stopped()) {
            lock(&self.segment.shared.history).finish_segment(self.segment.extent.end, content_bytes);
        }
    }

    /// Decompresses the segment again, and goes on after the bytes that the decoder has passed.
    fn start_second_pass(self, bytes_decoded: u64, out: &mut Output<'a>) {
        self.abandoned.store(true, Ordering::Relaxed);
        lock(&self.segment.shared.history).repeats += 1;
        let frames = self.segment.frames.as_ref().expect("bytes are dropped only from frames that can be read again");
        let previous = Turn::default();
        previous.advance();
        let pass = Pass {
            content: frames.open(),
            segment: self.segment,
            abandoned: Arc::default(),
            bytes_read: 0,
            bytes_decoded,
            previous,
            may_drop: false,
            _decompressed: None,
        };
        out.then(pass.into_task());
    }
}
