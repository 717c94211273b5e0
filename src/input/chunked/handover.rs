//! Decides whether the thread that reads a stream also counts it.
//!
//! Another thread can count at the same time, but then every byte crosses between two caches. Where that is slow and
//! decompression is fast, it takes longer than the counting. Both ways are timed, and give the same results.

use std::time::{Duration, Instant};

/// One way is kept, and timed, for this many chunks.
const CHUNKS_A_ROUND: u32 = 32;
/// One round in this many tries the way that was slower.
const ROUNDS_A_TRIAL: u32 = 32;

pub(super) struct Handover {
    keeps: bool,
    chunks: u32,
    round_start: Instant,
    /// The time of the last round that handed its chunks over, and of the last that kept them.
    times: [Duration; 2],
}

impl Handover {
    pub fn new() -> Handover {
        Handover { keeps: false, chunks: 0, round_start: Instant::now(), times: [Duration::ZERO; 2] }
    }

    /// Returns whether the reading thread should count the next chunk.
    pub fn keeps_chunk(&mut self) -> bool {
        self.chunks = self.chunks.wrapping_add(1);
        if self.chunks.is_multiple_of(CHUNKS_A_ROUND) {
            self.times[usize::from(self.keeps)] = std::mem::replace(&mut self.round_start, Instant::now()).elapsed();
            let is_trial = self.chunks.is_multiple_of(CHUNKS_A_ROUND * ROUNDS_A_TRIAL);
            self.keeps = (self.times[1] < self.times[0]) != is_trial;
        }
        self.keeps
    }
}
