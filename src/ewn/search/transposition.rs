//! The transposition table.

use super::limit::Limit;
use super::value::{SOLVED, Value, WIN};

/// About the speed of the search, for turning a time limit into a table size.
const NODES_PER_SECOND: f64 = 1e7;
/// Most nodes are leaves, which are not stored.
const BYTES_PER_NODE: usize = 8;
const MIN_BYTES: usize = 1 << 16;
const MAX_BYTES: usize = 256 << 20;
/// 2^64 divided by the golden ratio, for Fibonacci hashing.
const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
/// The low bits of an entry's first word, which hold the depth.
const DEPTH_BITS: u32 = 4;

/// Returns the size of a table that holds one search within `limit`. A larger table would only miss the CPU's cache.
pub(crate) fn table_bytes_for(limit: Limit) -> usize {
    let nodes = match limit {
        Limit::Time(time) => (time.as_secs_f64() * NODES_PER_SECOND) as usize,
        Limit::Nodes(nodes) => nodes as usize,
    };
    nodes.saturating_mul(BYTES_PER_NODE).clamp(MIN_BYTES, MAX_BYTES)
}

/// The bounds on a position's value that a search to `depth` has found.
#[derive(Clone, Copy)]
pub(super) struct TableEntry {
    pub depth: u8,
    pub lower: Value,
    pub upper: Value,
}

/// Buckets of two entries. An entry is three words: the key with the depth, the lower bound and the upper bound. They
/// are bare integers so that the system can supply zeroed pages lazily.
pub(super) struct TranspositionTable(Vec<[[u64; 3]; 2]>);

impl TranspositionTable {
    pub const ENTRY_BYTES: usize = 24;

    pub fn new(entries: usize) -> TranspositionTable {
        TranspositionTable(vec![[[0; 3]; 2]; entries / 2 + 1])
    }

    #[inline]
    fn bucket(&self, key: u64) -> usize {
        let hash = (key ^ key >> 29).wrapping_mul(HASH_MULTIPLIER);
        ((u128::from(hash) * self.0.len() as u128) >> 64) as usize
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<TableEntry> {
        let [tag, lower, upper] = *self.0[self.bucket(key)].iter().find(|entry| entry[0] >> DEPTH_BITS == key)?;
        Some(TableEntry { depth: tag as u8 & SOLVED, lower: lower as Value, upper: upper as Value })
    }

    /// Stores an entry first in its bucket. A new position evicts the older of the two entries there.
    #[inline]
    pub fn put(&mut self, key: u64, mut entry: TableEntry) {
        if let Some(old) = self.get(key).filter(|old| old.depth == entry.depth)
            && old.lower.max(entry.lower) <= old.upper.min(entry.upper)
        {
            (entry.lower, entry.upper) = (old.lower.max(entry.lower), old.upper.min(entry.upper));
        }
        debug_assert!(0 <= entry.lower && entry.lower <= entry.upper && entry.upper <= WIN);
        let bucket = self.bucket(key);
        let [first, second] = &mut self.0[bucket];
        if first[0] >> DEPTH_BITS != key {
            *second = *first;
        }
        *first = [key << DEPTH_BITS | u64::from(entry.depth), entry.lower as u64, entry.upper as u64];
    }
}
