//! The numbering of features, and maps of hashes, for the parts that learn an order of moves.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// A family of features, each identified by a few small numbers.
#[derive(Clone, Copy)]
pub struct FeatureFamily<const N: usize> {
    pub first: usize,
    pub ranges: [usize; N],
}

impl<const N: usize> FeatureFamily<N> {
    pub const fn end(self) -> usize {
        let (mut count, mut index) = (1, 0);
        while index < N {
            count *= self.ranges[index];
            index += 1;
        }
        self.first + count
    }

    /// Returns the index of the feature with these numbers. A number beyond its range counts as the last in it.
    #[inline(always)]
    pub fn index(self, numbers: [usize; N]) -> usize {
        self.first
            + numbers.iter().zip(self.ranges).fold(0, |index, (&number, range)| index * range + number.min(range - 1))
    }
}

pub type HashesMap<K, V> = HashMap<K, V, BuildHasherDefault<KeyHasher>>;

/// A hasher that passes keys through, since they are hashes already.
#[derive(Default)]
pub struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.0 = self.0 << 8 | u64::from(byte));
    }

    fn write_u32(&mut self, key: u32) {
        self.0 = u64::from(key) << 32 | u64::from(key);
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
