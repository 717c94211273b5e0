//! The positional popcount: for each bit of a board's planes, the number of boards that have it set.
//!
//! Carry-save adders sum 16 boards bit by bit in a few logical operations each, and only their carry is spread into
//! counters.

use super::Kernel;
use super::words::{VECTOR_BYTES, Words, with_words};
use crate::batch::PointTotals;
use crate::board::{Size, planes};

const GROUP_BOARDS: usize = 16;
type Vector = [u64; VECTOR_BYTES / 8];

/// The sums of 32 bytes of each board.
#[derive(Clone, Copy, Default)]
struct Column {
    /// The bits of the sums that are worth 1, 2, 4 and 8.
    low: [Vector; 4],
    /// For each bit of a byte, the sixteens of each byte.
    sixteens: [Vector; 8],
}

/// Adds two bits to `sum` in each place, and returns the carries.
#[inline(always)]
fn add_two<W: Words>(words: W, sum: &mut W::Vector, one: W::Vector, other: W::Vector) -> W::Vector {
    let odd = words.xor(one, other);
    let carries = words.xor(words.and(one, other), words.and(*sum, odd));
    *sum = words.xor(*sum, odd);
    carries
}

/// Adds the start of four boards to the ones and the twos, and returns the carries of those.
#[inline(always)]
fn add_four<W: Words>(words: W, [ones, twos, ..]: &mut [W::Vector; 4], boards: &[u8], stride: usize) -> W::Vector {
    let low = add_two(words, ones, load(words, boards, 0), load(words, boards, stride));
    let high = add_two(words, ones, load(words, boards, 2 * stride), load(words, boards, 3 * stride));
    add_two(words, twos, low, high)
}

#[inline(always)]
fn load<W: Words>(words: W, bytes: &[u8], start: usize) -> W::Vector {
    words.load_words(&bytes[start..start + VECTOR_BYTES].as_chunks().0[0])
}

impl Column {
    /// Adds the start of each board of so many groups.
    #[inline(always)]
    fn add_groups<W: Words>(&mut self, words: W, boards: &[u8], stride: usize, groups: usize) {
        let [ones, twos, fours, eights] = self.low;
        let mut low = [words.pack(ones), words.pack(twos), words.pack(fours), words.pack(eights)];
        for group in 0..groups {
            let boards = &boards[group * GROUP_BOARDS * stride..];
            let (first, second) =
                (add_four(words, &mut low, boards, stride), add_four(words, &mut low, &boards[4 * stride..], stride));
            let early = add_two(words, &mut low[2], first, second);
            let (third, fourth) = (
                add_four(words, &mut low, &boards[8 * stride..], stride),
                add_four(words, &mut low, &boards[12 * stride..], stride),
            );
            let late = add_two(words, &mut low[2], third, fourth);
            let mut carries = add_two(words, &mut low[3], early, late);
            for sums in &mut self.sixteens {
                *sums = words.unpack(
                    words.add(words.pack(*sums), words.and(carries, words.pack([u64::from_le_bytes([1; 8]); 4]))),
                );
                carries = words.shift_right(carries, 1);
            }
        }
        self.low = [words.unpack(low[0]), words.unpack(low[1]), words.unpack(low[2]), words.unpack(low[3])];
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

    /// Adds the boards in the first `len` bytes. It is quicker if 32 more bytes follow them, whatever they are.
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
            with_words!(kernel, |words| for (index, column) in self.columns.iter_mut().enumerate() {
                column.add_groups(
                    words,
                    &bytes[first * GROUP_BOARDS * stride + index * VECTOR_BYTES..],
                    stride,
                    end - first,
                );
            });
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn kernels_sum_each_point_as_a_plain_loop_does() {
        let mut random = Random::new(1);
        for (width, height) in [(1, 1), (5, 5), (16, 16), (19, 19), (52, 7)] {
            let size = Size::new(width, height).unwrap();
            // The first point is always black, so its sum passes what a byte of sixteens holds.
            let (mut boards, mut expected) = (vec![0; 9000 * size.board_bytes()], vec![0; 2 * size.points()]);
            for (board, point) in (0..9000).flat_map(|board| (0..size.points()).map(move |point| (board, point))) {
                if let side @ ..2 = if point == 0 { 0 } else { random.below(3) } {
                    planes::set_bit(&mut boards[board * size.board_bytes() + side * size.plane_bytes()..], point);
                    expected[side * size.points() + point] += 1;
                }
            }
            for (kernel, step) in
                Kernel::available().into_iter().flat_map(|kernel| [1, 17, 176, 9000].map(|step| (kernel, step)))
            {
                let (mut counter, step) = (PointCounter::new(size), step * size.board_bytes());
                for start in (0..boards.len()).step_by(step) {
                    counter.add(kernel, &boards[start..], step.min(boards.len() - start));
                }
                assert!(
                    counter.finish(kernel) == PointTotals { size, boards: 9000, stones: expected.clone() },
                    "{kernel} {size}"
                );
            }
        }
    }
}
