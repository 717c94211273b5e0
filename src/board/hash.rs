//! The hash of a position that is equal under the eight symmetries. Users store it, so it must never change.
//!
//! Each symmetry has a Zobrist hash of the turned board. Their sum does not depend on which of them is which.

use std::sync::OnceLock;

use super::Size;

/// A word for each symmetry.
type Lanes = [u64; 8];

/// The finalizer of SplitMix64.
fn mix(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let word = (word ^ word >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ word >> 31
}

fn key(kind: usize, [column, row]: [usize; 2]) -> u64 {
    mix(((kind << 16 | row << 8 | column) as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15))
}

struct Keys {
    empty: Lanes,
    /// For each bit of a board's planes.
    stones: Box<[Lanes]>,
}

impl Keys {
    fn new(size: Size) -> Keys {
        let (width, height, plane_bits) = (size.width(), size.height(), 8 * size.plane_bytes());
        let order = |symmetry: usize, [first, second]: [usize; 2]| {
            if symmetry & 4 == 0 { [first, second] } else { [second, first] }
        };
        let of_bit = |bit: usize| {
            let (column, row) = (bit % plane_bits % width, bit % plane_bits / width % height);
            std::array::from_fn(|symmetry| {
                let flip = |at: usize, side: usize, bit: usize| if symmetry & bit == 0 { at } else { side - 1 - at };
                key(bit / plane_bits, order(symmetry, [flip(column, width, 1), flip(row, height, 2)]))
            })
        };
        let empty = std::array::from_fn(|symmetry| key(2, order(symmetry, [width, height])));
        Keys { empty, stones: (0..2 * plane_bits).map(of_bit).collect() }
    }
}

/// Hands `take` the hash of each of `boards`. It looks only at what changes from one board to the next.
#[inline(always)]
pub(crate) fn hash_boards(size: Size, boards: &[u8], mut take: impl FnMut(i64)) {
    static SQUARES: [OnceLock<Keys>; Size::MAX_SIDE + 1] = [const { OnceLock::new() }; _];
    let of_rectangle = (size.width() != size.height()).then(|| Keys::new(size));
    let keys = of_rectangle.as_ref().unwrap_or_else(|| SQUARES[size.width()].get_or_init(|| Keys::new(size)));
    let (mut lanes, mut last) = (keys.empty, &[0; Size::MAX_POINTS / 4][..size.board_bytes()]);
    for board in boards.chunks_exact(size.board_bytes()) {
        for (part, (new, old)) in board.chunks(128).zip(last.chunks(128)).enumerate() {
            let mut changed = changed_bytes(new, old);
            while changed != 0 {
                let at = changed.trailing_zeros() as usize;
                let mut bits = new[at] ^ old[at];
                while bits != 0 {
                    let stone = &keys.stones[8 * (128 * part + at) + bits.trailing_zeros() as usize];
                    lanes = std::array::from_fn(|symmetry| lanes[symmetry] ^ stone[symmetry]);
                    bits &= bits - 1;
                }
                changed &= changed - 1;
            }
        }
        take(lanes.iter().fold(0u64, |sum, &lane| sum.wrapping_add(mix(lane))) as i64);
        last = board;
    }
}

/// A bit for each of up to 128 bytes that differs. Finding them without a branch is what makes a move cheap.
#[inline(always)]
fn changed_bytes(new: &[u8], old: &[u8]) -> u128 {
    const LOW_BITS: u64 = u64::from_le_bytes([0x7F; 8]);
    let of_word = |new: &[u8; 8], old: &[u8; 8]| {
        let difference = u64::from_le_bytes(*new) ^ u64::from_le_bytes(*old);
        let nonzero = (((difference & LOW_BITS) + LOW_BITS) | difference) & !LOW_BITS;
        u128::from(nonzero.wrapping_mul(0x0002_0408_1020_4081) >> 56)
    };
    let Some((new_end, old_end)) = new.last_chunk().zip(old.last_chunk()) else {
        return new.iter().zip(old).rev().fold(0, |bits, (new, old)| bits << 1 | u128::from(new != old));
    };
    let words = new.as_chunks().0.iter().zip(old.as_chunks().0).rev();
    words.fold(0, |bits, (new, old)| bits << 8 | of_word(new, old)) | of_word(new_end, old_end) << (new.len() - 8)
}
