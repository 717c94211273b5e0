//! The hash of a position that is equal under the eight symmetries. Users store it, so it must never change.
//!
//! Each symmetry has a Zobrist hash of the turned board. Their sum does not depend on which of them is which.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::{Size, planes};

/// A word for each symmetry.
type Lanes = [u64; 8];

/// The finalizer of SplitMix64: before each factor and after the last, a word is XORed with itself shifted right.
pub(crate) const MIX_SHIFTS: [u32; 3] = [30, 27, 31];
pub(crate) const MIX_FACTORS: [u64; 2] = [0xBF58_476D_1CE4_E5B9, 0x94D0_49BB_1331_11EB];

fn mix(word: u64) -> u64 {
    let word = MIX_SHIFTS
        .iter()
        .zip(MIX_FACTORS)
        .fold(word, |word, (shift, factor)| (word ^ word >> shift).wrapping_mul(factor));
    word ^ word >> MIX_SHIFTS[2]
}

fn key(kind: usize, [column, row]: [usize; 2]) -> u64 {
    mix(((kind << 16 | row << 8 | column) as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15))
}

#[derive(Clone)]
pub(crate) struct Keys {
    pub empty: Lanes,
    /// For each bit of a board's planes.
    pub stones: Box<[Lanes]>,
}

impl Keys {
    /// Those of squares are made once. Those of all rectangles would take too much memory.
    pub fn of(size: Size) -> Cow<'static, Keys> {
        static SQUARES: [OnceLock<Keys>; Size::MAX_SIDE + 1] = [const { OnceLock::new() }; _];
        match size.width() == size.height() {
            true => Cow::Borrowed(SQUARES[size.width()].get_or_init(|| Keys::new(size))),
            false => Cow::Owned(Keys::new(size)),
        }
    }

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

pub(super) fn of_board(size: Size, board: &[u8]) -> i64 {
    let keys = Keys::of(size);
    let of_symmetry = |symmetry: usize| {
        planes::stones(board).fold(keys.empty[symmetry], |hash, bit| hash ^ keys.stones[bit][symmetry])
    };
    (0..8).map(of_symmetry).map(mix).fold(0, u64::wrapping_add) as i64
}
