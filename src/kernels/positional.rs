//! The positional popcount: for each bit of a board's planes, the number of boards that have it set.
//!
//! Carry-save adders sum 16 boards bit by bit in a few logical operations each, and only their carry is spread into
//! counters. The loops are plain, and the compiler gives them each kernel's vectors.

use super::Kernel;
use crate::batch::PointTotals;
use crate::board::{Size, planes};

const VECTOR_BYTES: usize = 64;
const GROUP_BOARDS: usize = 16;
type Vector = [u64; VECTOR_BYTES / 8];

/// The sums of 64 bytes of each board.
#[derive(Clone, Copy, Default)]
struct Column {
    /// The bits of the sums that are worth 1, 2, 4 and 8.
    low: [Vector; 4],
    /// For each bit of a byte, the sixteens of each byte.
    sixteens: [Vector; 8],
}

/// Adds two bits to `sum` in each place, and returns the carries.
#[inline(always)]
fn add_two(sum: &mut Vector, one: Vector, other: Vector) -> Vector {
    let carries = std::array::from_fn(|at| one[at] & other[at] | sum[at] & (one[at] ^ other[at]));
    *sum = std::array::from_fn(|at| sum[at] ^ one[at] ^ other[at]);
    carries
}

impl Column {
    /// Adds the first 64 bytes of 16 boards.
    #[inline(always)]
    fn add_group(&mut self, boards: &[u8], stride: usize) {
        let load = |board: usize| -> Vector {
            let words = boards[board * stride..][..VECTOR_BYTES].as_chunks().0;
            std::array::from_fn(|at| u64::from_le_bytes(words[at]))
        };
        let [ones, twos, fours, eights] = &mut self.low;
        let mut eight_carries = [Vector::default(); 2];
        for (half, carries) in eight_carries.iter_mut().enumerate() {
            let first = 8 * half;
            let pairs = [0, 2, 4, 6].map(|at| add_two(ones, load(first + at), load(first + at + 1)));
            let (low, high) = (add_two(twos, pairs[0], pairs[1]), add_two(twos, pairs[2], pairs[3]));
            *carries = add_two(fours, low, high);
        }
        let carries = add_two(eights, eight_carries[0], eight_carries[1]);
        for (bit, sums) in self.sixteens.iter_mut().enumerate() {
            *sums = std::array::from_fn(|at| sums[at] + (carries[at] >> bit & u64::from_le_bytes([1; 8])));
        }
    }

    fn sum(&self, bit: usize) -> u64 {
        let (word, shift) = (bit / 64, bit % 64);
        let low = self.low.iter().rev().fold(0, |sum, level| sum << 1 | level[word] >> shift & 1);
        low + 16 * (self.sixteens[bit % 8][word] >> (shift / 8 * 8) & 0xFF)
    }
}

/// Sums the planes of boards of one size.
pub(crate) struct PointCounter {
    totals: PointTotals,
    columns: Vec<Column>,
    /// The groups in `columns`, whose bytes hold up to 255.
    groups: u8,
    /// Boards that do not fill a group yet.
    waiting: Vec<u8>,
}

impl PointCounter {
    pub fn new(size: Size) -> PointCounter {
        let columns = vec![Column::default(); size.board_bytes().div_ceil(VECTOR_BYTES)];
        let totals = PointTotals { size, boards: 0, stones: vec![0; 2 * size.points()] };
        PointCounter { totals, columns, groups: 0, waiting: Vec::new() }
    }

    /// Returns the counter for this size, which it adds if there is none.
    pub fn among(counters: &mut Vec<PointCounter>, size: Size) -> &mut PointCounter {
        let place = counters.iter().position(|counter| counter.totals.size == size).unwrap_or_else(|| {
            counters.push(PointCounter::new(size));
            counters.len() - 1
        });
        &mut counters[place]
    }

    /// Adds the boards in the first `len` bytes. It is quicker if 64 more bytes follow them, whatever they are.
    pub fn add(&mut self, kernel: Kernel, bytes: &[u8], len: usize) {
        let (size, stride) = (self.totals.size, self.totals.size.board_bytes());
        self.totals.boards += (len / stride) as u64;
        if kernel.is_scalar() {
            for (index, plane) in bytes[..len].chunks(size.plane_bytes()).enumerate() {
                planes::stones(plane).for_each(|point| self.totals.stones[index % 2 * size.points() + point] += 1);
            }
            return;
        }
        let done = self.add_groups(kernel, bytes, len);
        self.waiting.extend_from_slice(&bytes[done..len]);
        if self.waiting.len() >= GROUP_BOARDS * stride {
            self.add_waiting(kernel, self.waiting.len());
        }
    }

    /// Adds the whole groups among the first `len` waiting bytes, with zeros for those that are not there.
    fn add_waiting(&mut self, kernel: Kernel, len: usize) {
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.resize(len + VECTOR_BYTES, 0);
        let done = self.add_groups(kernel, &waiting, len);
        waiting.truncate(len);
        waiting.drain(..done);
        self.waiting = waiting;
    }

    /// Adds as many whole groups as can be loaded, and returns their bytes.
    fn add_groups(&mut self, kernel: Kernel, bytes: &[u8], len: usize) -> usize {
        let stride = self.totals.size.board_bytes();
        let loaded_beyond = self.columns.len() * VECTOR_BYTES - stride;
        let groups = len.min(bytes.len().saturating_sub(loaded_beyond)) / (GROUP_BOARDS * stride);
        if usize::from(self.groups) + groups > u8::MAX.into() {
            self.empty_columns();
        }
        for first in (0..groups).step_by(u8::MAX.into()) {
            if first > 0 {
                self.empty_columns();
            }
            let end = groups.min(first + usize::from(u8::MAX));
            kernel.vectorize(
                #[inline(always)]
                || {
                    for (index, stored) in self.columns.iter_mut().enumerate() {
                        let mut column = *stored;
                        for group in first..end {
                            column.add_group(&bytes[group * GROUP_BOARDS * stride + index * VECTOR_BYTES..], stride);
                        }
                        *stored = column;
                    }
                },
            );
            self.groups += (end - first) as u8;
        }
        groups * GROUP_BOARDS * stride
    }

    fn empty_columns(&mut self) {
        let size = self.totals.size;
        for (side, sums) in self.totals.stones.chunks_mut(size.points()).enumerate() {
            for (bit, sum) in (8 * side * size.plane_bytes()..).zip(sums) {
                *sum += self.columns[bit / (8 * VECTOR_BYTES)].sum(bit % (8 * VECTOR_BYTES));
            }
        }
        self.columns.fill(Column::default());
        self.groups = 0;
    }

    pub fn finish(mut self, kernel: Kernel) -> PointTotals {
        self.add_waiting(kernel, self.waiting.len().next_multiple_of(GROUP_BOARDS * self.totals.size.board_bytes()));
        self.empty_columns();
        self.totals
    }
}
