//! The transposition table.

use super::{SOLVED, Value, WIN};

/// What is known of a position's value.
#[derive(Clone, Copy)]
pub(super) struct Known {
    pub depth: u8,
    pub lower: Value,
    pub upper: Value,
}

/// Each entry is a key with four bits of depth, and the two bounds. Plain words get zeroed pages only as they are used.
pub(super) struct Memory(Vec<[[u64; 3]; 2]>);

impl Memory {
    pub const ENTRY_BYTES: usize = 24;

    pub fn new(entries: usize) -> Memory {
        Memory(vec![[[0; 3]; 2]; entries / 2 + 1])
    }

    #[inline]
    fn bucket(&self, key: u64) -> usize {
        let hash = (key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((u128::from(hash) * self.0.len() as u128) >> 64) as usize
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<Known> {
        let [tag, lower, upper] = *self.0[self.bucket(key)].iter().find(|entry| entry[0] >> 4 == key)?;
        Some(Known { depth: tag as u8 & SOLVED, lower: lower as Value, upper: upper as Value })
    }

    /// A new position takes the first place of its bucket, and the older of the two there goes.
    #[inline]
    pub fn put(&mut self, key: u64, mut known: Known) {
        if let Some(old) = self.get(key).filter(|old| old.depth == known.depth)
            && old.lower.max(known.lower) <= old.upper.min(known.upper)
        {
            (known.lower, known.upper) = (old.lower.max(known.lower), old.upper.min(known.upper));
        }
        debug_assert!(0 <= known.lower && known.lower <= known.upper && known.upper <= WIN);
        let bucket = self.bucket(key);
        let [first, second] = &mut self.0[bucket];
        if first[0] >> 4 != key {
            *second = *first;
        }
        *first = [key << 4 | u64::from(known.depth), known.lower as u64, known.upper as u64];
    }
}
