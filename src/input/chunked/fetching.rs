//! Decides whether the chunks of a file are mapped or read.
//!
//! Mapping copies nothing, but each page must be entered in the page tables and removed again, and what that costs
//! depends on how the file came into the page cache. Both ways are timed, and give the same results.

use std::time::Duration;

/// The way that was slower is tried again at these chunks of each round.
const TRIALS: [u32; 2] = [16, 96];
const CHUNKS_A_ROUND: u32 = 512;
const FIRST_CHUNKS: u32 = 4;
/// The mean is of about the last this many bytes.
const MEAN_BYTES: f32 = (16 << 20) as f32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    Map,
    Read,
}

#[derive(Default)]
pub(super) struct Fetching {
    chunks: u32,
    /// For each way, a moving mean of its seconds a byte.
    paces: [Option<f32>; 2],
}

impl Fetching {
    pub fn next_way(&mut self) -> Way {
        self.chunks = self.chunks.wrapping_add(1);
        let reading_is_faster = matches!(self.paces, [Some(map), Some(read)] if read < map);
        let reads = match self.chunks {
            ..=FIRST_CHUNKS => self.chunks.is_multiple_of(2),
            chunks => reading_is_faster != TRIALS.contains(&(chunks % CHUNKS_A_ROUND)),
        };
        if reads { Way::Read } else { Way::Map }
    }

    pub fn note(&mut self, way: Way, bytes: usize, time: Duration) {
        let (mean, pace) = (&mut self.paces[way as usize], time.as_secs_f32() / bytes as f32);
        // The first chunks of a way also pay for its buffers, and later ones for any interruption.
        let weight = bytes as f32 / (bytes as f32 + MEAN_BYTES);
        let update = |mean: f32| if pace < 0.75 * mean { pace } else { mean + (pace.min(1.5 * mean) - mean) * weight };
        *mean = Some(mean.map_or(pace, update));
    }
}
