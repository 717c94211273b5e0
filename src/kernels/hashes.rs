//! The symmetric hashes of consecutive boards. It looks only at what changes from one board to the next.

use super::Kernel;
use super::layout::BLOCK;
use super::words::{Words, with_words};
use crate::board::Size;
use crate::board::hash::{Keys, MIX_FACTORS, MIX_SHIFTS};

/// The bytes that are compared at once, which hold a whole board of up to 22x22.
const WINDOW: usize = 2 * BLOCK;

impl Kernel {
    /// Appends the [hash](crate::Board::symmetric_hash) of each of `boards`.
    pub(crate) fn hash_boards(self, size: Size, boards: &[u8], out: &mut Vec<i64>) {
        let (keys, stride, start) = (&*Keys::of(size), size.board_bytes(), out.len());
        out.resize(start + boards.len() / stride, 0);
        let hashes = &mut out[start..];
        with_words!(self, |words| hash_boards(words, keys, stride, boards, hashes))
    }
}

/// Returns the window that starts `bytes`, or else a copy of them in `spare`. What follows them there does not matter.
#[inline(always)]
fn window<'a>(bytes: &'a [u8], spare: &'a mut [u8; WINDOW]) -> &'a [u8; WINDOW] {
    match bytes.first_chunk() {
        Some(window) => window,
        None => {
            spare[..bytes.len()].copy_from_slice(bytes);
            spare
        }
    }
}

#[inline(always)]
fn hash_boards<W: Words>(words: W, keys: &Keys, stride: usize, mut boards: &[u8], hashes: &mut [i64]) {
    let ([low, high], mut spares) = (halves(words, &keys.empty), [[0; WINDOW]; 2]);
    let (mut low, mut high, mut last) = (low, high, &[0; Size::MAX_POINTS / 4 + WINDOW][..]);
    for hash in hashes {
        let mut start = 0;
        while start < stride {
            let [new_spare, old_spare] = &mut spares;
            let (new, old) = (window(&boards[start..], new_spare), window(&last[start..], old_spare));
            let (new_blocks, old_blocks) = (new.as_chunks().0, old.as_chunks().0);
            let equal = u128::from(words.equal(&new_blocks[0], &old_blocks[0]))
                | u128::from(words.equal(&new_blocks[1], &old_blocks[1])) << BLOCK;
            let mut changed = !equal & u128::MAX >> WINDOW.saturating_sub(stride - start);
            while changed != 0 {
                let at = changed.trailing_zeros() as usize % WINDOW;
                let mut bits = u32::from(new[at] ^ old[at]);
                while bits != 0 {
                    let stone = halves(words, &keys.stones[8 * (start + at) + bits.trailing_zeros() as usize]);
                    (low, high, bits) = (words.xor(low, stone[0]), words.xor(high, stone[1]), bits & (bits - 1));
                }
                changed &= changed - 1;
            }
            start += WINDOW;
        }
        let sums = words.unpack(words.add(mix(words, low), mix(words, high)));
        *hash = sums[0].wrapping_add(sums[2]).wrapping_add(sums[1].wrapping_add(sums[3])) as i64;
        (last, boards) = (boards, &boards[stride..]);
    }
}

#[inline(always)]
fn halves<W: Words>(words: W, lanes: &[u64; 8]) -> [W::Vector; 2] {
    [words.pack(lanes.as_chunks().0[0]), words.pack(lanes.as_chunks().0[1])]
}

#[inline(always)]
fn mix<W: Words>(words: W, vector: W::Vector) -> W::Vector {
    let vector = words.multiply(words.xor(vector, words.shift_right(vector, MIX_SHIFTS[0])), MIX_FACTORS[0]);
    let vector = words.multiply(words.xor(vector, words.shift_right(vector, MIX_SHIFTS[1])), MIX_FACTORS[1]);
    words.xor(vector, words.shift_right(vector, MIX_SHIFTS[2]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Board, Color};
    use crate::random::Random;

    #[test]
    fn kernels_give_each_board_its_own_hash() {
        let mut random = Random::new(1);
        for (width, height) in [(1, 1), (3, 7), (9, 9), (19, 19), (16, 32), (23, 23), (52, 52)] {
            let (mut board, mut planes, mut expected) =
                (Board::new(Size::new(width, height).unwrap()), Vec::new(), Vec::new());
            for _ in 0..100 {
                for _ in 0..[0, 1, 1, 3, 900][random.below(5)] {
                    board.set(
                        random.below(width),
                        random.below(height),
                        [None, Some(Color::Black), Some(Color::White)][random.below(3)],
                    );
                }
                planes.extend_from_slice(board.planes());
                expected.push(board.symmetric_hash());
            }
            for kernel in Kernel::available() {
                let mut hashes = Vec::new();
                kernel.hash_boards(board.size(), &planes, &mut hashes);
                assert_eq!(hashes, expected, "{kernel} {width}x{height}");
            }
        }
    }
}
