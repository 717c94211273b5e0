//! The transposition table of the capture search.

use crate::go::rules::Point;

/// Bounds on a position's value, each with the depth of the search that found it.
///
/// More depth never harms the attacker. So a lower bound holds at its depth and above, an upper bound holds at its
/// depth and below, and the table never changes an answer.
#[derive(Clone, Copy)]
pub struct Entry {
    key: u64,
    lower: (i8, u8),
    upper: (i8, u8),
    pub best: Option<Point>,
}

pub struct TranspositionTable(Vec<Entry>);

const BLANK: Entry = Entry { key: 0, lower: (i8::MIN, 0), upper: (i8::MAX, 0), best: None };

impl Entry {
    pub fn bounds(&self, depth: u8) -> (i8, i8) {
        let lower = if depth >= self.lower.1 { self.lower.0 } else { i8::MIN };
        (lower, if depth <= self.upper.1 { self.upper.0 } else { i8::MAX })
    }
}

impl TranspositionTable {
    pub fn new(bits: u32) -> TranspositionTable {
        TranspositionTable(vec![BLANK; 1 << bits])
    }

    #[inline]
    pub fn get(&self, key: u64) -> Entry {
        let entry = self.0[key as usize & (self.0.len() - 1)];
        if entry.key == key { entry } else { Entry { key, ..BLANK } }
    }

    /// Stores the `value` that a search with the window from `alpha` to `beta` returned.
    #[inline]
    pub fn put(&mut self, key: u64, depth: u8, value: i8, (alpha, beta): (i8, i8), best: Option<Point>) {
        let mut entry = self.get(key);
        if value > alpha {
            entry.lower = (value, depth);
        }
        if value < beta {
            entry.upper = (value, depth);
        }
        entry.best = best.or(entry.best);
        let slot = key as usize & (self.0.len() - 1);
        self.0[slot] = entry;
    }
}
