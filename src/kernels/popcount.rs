//! The loop that checks and counts packed boards, written once for all instruction sets.

use super::prefetch::prefetch_ahead;
use crate::board::{Counts, Size};

/// A way to count bits. Holding a value proves that the CPU has what it needs.
pub(super) trait Popcount: Copy {
    /// Counts the bits of two planes of equal length, and returns whether any is set in both.
    fn board(self, black: &[u8], white: &[u8]) -> (Counts, bool);
}

/// Appends the counts of `boards`, and returns whether all are valid.
#[inline(always)]
pub(super) fn count(lanes: impl Popcount, size: Size, boards: &[u8], out: &mut Vec<Counts>) -> bool {
    // A known size unrolls the loops over a plane.
    match (size.width(), size.height()) {
        (19, 19) => count_as(lanes, Size::STANDARD, boards, out),
        (13, 13) => count_as(lanes, Size::square(13).unwrap_or(size), boards, out),
        (9, 9) => count_as(lanes, Size::square(9).unwrap_or(size), boards, out),
        _ => count_as(lanes, size, boards, out),
    }
}

#[inline(always)]
fn count_as(lanes: impl Popcount, size: Size, boards: &[u8], out: &mut Vec<Counts>) -> bool {
    let (start, plane) = (out.len(), size.plane_bytes());
    out.resize(start + boards.len() / size.board_bytes(), Counts::default());
    let (mut overlap, mut last_bytes) = (false, 0);
    for (board, counts) in boards.chunks_exact(size.board_bytes()).zip(&mut out[start..]) {
        prefetch_ahead(board, board.len());
        let (black, white) = board.split_at(plane);
        let (board_counts, shared) = lanes.board(black, white);
        *counts = board_counts;
        overlap |= shared;
        last_bytes |= black[plane - 1] | white[plane - 1];
    }
    !overlap && u32::from(last_bytes) >> (size.points() - 8 * (plane - 1)) == 0
}

/// Returns the mask for a load of the last `N` of `len` bytes, which keeps what whole steps of `N` left over.
#[inline(always)]
pub(super) fn tail_mask<const N: usize>(len: usize) -> [u8; N] {
    std::array::from_fn(|index| if index >= N - len % N { 0xFF } else { 0 })
}

/// Counts 64-bit words, with whatever instruction the caller's features allow.
#[derive(Clone, Copy)]
pub(super) struct Words;

impl Popcount for Words {
    #[inline(always)]
    fn board(self, black: &[u8], white: &[u8]) -> (Counts, bool) {
        let (mut black_sum, mut white_sum, mut both) = (0, 0, 0);
        let mut add = |black: u64, white: u64| {
            black_sum += black.count_ones();
            white_sum += white.count_ones();
            both |= black & white;
        };
        for (&black, &white) in black.as_chunks().0.iter().zip(white.as_chunks().0) {
            add(u64::from_le_bytes(black), u64::from_le_bytes(white));
        }
        let tail = |plane: &[u8]| match plane.last_chunk() {
            Some(&last) => u64::from_le_bytes(last) & u64::from_le_bytes(tail_mask(plane.len())),
            None => plane.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        add(tail(black), tail(white));
        (Counts { black: black_sum as u16, white: white_sum as u16 }, both != 0)
    }
}
