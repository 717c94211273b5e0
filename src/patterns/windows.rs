//! For a pattern with many placements: which of them the 5x5 points around a change allow.
//!
//! An *anchor* is a point of a variant that the change can have satisfied. Each row of the window selects a set of
//! anchors from a table, and only those in all five sets are tested in full.

use super::variant::Variant;
use crate::board::{Color, Size};

const REACH: usize = 2;
const SIDE: usize = 2 * REACH + 1;
const CODES: usize = 1 << (2 * SIDE);
/// The two bits of a point are 0 for no stone, 1 for Black, 2 for White, and this beyond the edge.
const OFF_BOARD: usize = 3;
const MAX_WIDTH: usize = 32 - 2 * REACH;

/// A board with two bits a point, in a frame.
pub(super) struct Coded([u64; 64]);

impl Coded {
    pub fn can_hold(size: Size) -> bool {
        size.width() <= MAX_WIDTH
    }

    pub fn new(size: Size) -> Coded {
        let mut rows = [u64::MAX; 64];
        rows[REACH..][..size.height()].fill(!(((1 << (2 * size.width().min(MAX_WIDTH))) - 1) << (2 * REACH)));
        Coded(rows)
    }

    #[inline(always)]
    pub fn toggle(&mut self, [column, row]: [usize; 2], color: Color) {
        self.0[(row + REACH) % 64] ^= (color as u64 + 1) << (2 * (column + REACH));
    }
}

#[derive(Debug)]
pub(super) struct Windows {
    /// Each anchor's variant, and its column and row in that.
    anchors: Vec<(usize, [usize; 2])>,
    /// For each 64 anchors, each row of the window and each of its codes: a bit for the anchors that allow it.
    tables: Vec<[[u64; CODES]; SIDE]>,
}

impl Windows {
    /// The anchors for a stone that is `added`, or else for one that is removed.
    pub fn new(variants: &[Variant], added: bool) -> Windows {
        let mut anchors = Vec::new();
        for (index, variant) in variants.iter().enumerate() {
            let gains = variant
                .points()
                .filter(|(_, allowed)| allowed.has(None) != added && *allowed != super::Allowed::ANYTHING);
            anchors.extend(gains.map(|(point, _)| (index, point)));
        }
        let mut tables = vec![[[0; CODES]; SIDE]; anchors.len().div_ceil(64)];
        for (anchors, tables) in anchors.chunks(64).zip(&mut tables) {
            for (down, table) in tables.iter_mut().enumerate() {
                let allows = |across: usize, code: usize, &(variant, [column, row]): &(usize, [usize; 2])| {
                    let point = [(column + across).wrapping_sub(REACH), (row + down).wrapping_sub(REACH)];
                    let stone = [None, Some(Color::Black), Some(Color::White), None][code];
                    variants[variant].at(point).is_none_or(|allowed| code != OFF_BOARD && allowed.has(stone))
                };
                let allowing = |across, code| {
                    anchors.iter().rev().fold(0, |bits, anchor| bits << 1 | u64::from(allows(across, code, anchor)))
                };
                let by_point: [[u64; 4]; SIDE] =
                    std::array::from_fn(|across| std::array::from_fn(|code| allowing(across, code)));
                for (codes, bits) in table.iter_mut().enumerate() {
                    *bits = (0..SIDE).fold(u64::MAX, |bits, across| bits & by_point[across][codes >> (2 * across) & 3]);
                }
            }
        }
        Windows { anchors, tables }
    }

    /// Hands `test` each variant and place that the window around a changed point allows.
    #[inline(always)]
    pub fn candidates(&self, board: &Coded, [column, row]: [usize; 2], mut test: impl FnMut(usize, [usize; 2])) {
        for (word, tables) in self.tables.iter().enumerate() {
            let mut bits = u64::MAX;
            for (down, table) in tables.iter().enumerate() {
                bits &= table[(board.0[(row + down) % 64] >> (2 * column)) as usize % CODES];
            }
            while bits != 0 {
                let (variant, anchor) = self.anchors[64 * word + bits.trailing_zeros() as usize];
                test(variant, [column.wrapping_sub(anchor[0]), row.wrapping_sub(anchor[1])]);
                bits &= bits - 1;
            }
        }
    }
}
