//! Operations on a board's stored form.
//!
//! A board is two planes of whole bytes, Black's first. Point (x, y), counted from the top left, is
//! bit `y * width + x`, least significant bit first. Spare bits of a plane's last byte are zero.

use super::{Counts, Size};

/// For each byte, a word whose byte `i` is the byte's bit `i`.
const SPREAD: [u64; 256] = {
    let mut table = [0; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        table[byte] |= ((byte as u64 >> bit) & 1) << (8 * bit);
        index += 1;
    }
    table
};

/// The byte that stands for each state of a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CellBytes {
    pub empty: u8,
    pub black: u8,
    pub white: u8,
    /// A second byte for an empty point, or the first again.
    pub star: u8,
}

impl CellBytes {
    pub const JUDGE: CellBytes = CellBytes::new(*b"10#");
    pub const INT8: CellBytes = CellBytes::new([1, -1i8 as u8, 0]);

    pub const fn new([black, white, empty]: [u8; 3]) -> CellBytes {
        CellBytes { empty, black, white, star: empty }
    }
}

/// Writes a byte for each point of `board` to the start of `cells`, which has room for a multiple of eight.
pub(crate) fn unpack(board: &[u8], symbols: CellBytes, cells: &mut [u8]) {
    let (black, white) = board.split_at(board.len() / 2);
    let empty = u64::from_le_bytes([symbols.empty; 8]);
    let (to_black, to_white) = (u64::from(symbols.empty ^ symbols.black), u64::from(symbols.empty ^ symbols.white));
    for ((eight, &black), &white) in cells.as_chunks_mut().0.iter_mut().zip(black).zip(white) {
        let word = empty ^ (SPREAD[usize::from(black)] * to_black) ^ (SPREAD[usize::from(white)] * to_white);
        *eight = word.to_le_bytes();
    }
}

/// Counts the stones of one board.
pub(crate) fn count(board: &[u8]) -> Counts {
    let ones = |plane: &[u8]| plane.iter().map(|byte| byte.count_ones() as u16).sum();
    let (black, white) = board.split_at(board.len() / 2);
    Counts { black: ones(black), white: ones(white) }
}

/// Returns why `board` is not a valid position, if it is not.
pub(crate) fn flaw(size: Size, board: &[u8]) -> Option<String> {
    let (black, white) = board.split_at(size.plane_bytes());
    if let Some(point) = (0..size.points()).find(|&point| bit(black, point) && bit(white, point)) {
        let (row, column) = (point / size.width() + 1, point % size.width() + 1);
        return Some(format!("the point in row {row}, column {column} holds a stone of both sides"));
    }
    let off_board = (size.points()..8 * size.plane_bytes()).any(|point| bit(black, point) || bit(white, point));
    off_board.then(|| "a stone lies off the board".into())
}

/// The points that hold a stone in one plane.
pub(crate) fn stones(plane: &[u8]) -> impl Iterator<Item = usize> {
    plane.iter().enumerate().flat_map(|(index, &byte)| {
        let rests = std::iter::successors(Some(byte), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| 8 * index + rest.trailing_zeros() as usize)
    })
}

/// The bits of one row.
pub(crate) fn row(plane: &[u8], width: usize, row: usize) -> u64 {
    let start = row * width;
    let word = u64::from_le_bytes(std::array::from_fn(|index| plane.get(start / 8 + index).copied().unwrap_or(0)));
    word >> (start % 8) & ((1 << width) - 1)
}

pub(crate) fn bit(plane: &[u8], point: usize) -> bool {
    plane[point / 8] >> (point % 8) & 1 != 0
}

pub(crate) fn set_bit(plane: &mut [u8], point: usize) {
    plane[point / 8] |= 1 << (point % 8);
}

/// The words of a [`PlaneBuilder`] for any board.
pub(crate) const MAX_PLANE_WORDS: usize = Size::MAX_POINTS.div_ceil(64) + 1;

/// The words of a [`PlaneBuilder`] for any board of judge text.
pub(crate) const TEXT_PLANE_WORDS: usize = (25 * 25usize).div_ceil(64) + 1;

/// One plane, assembled from runs of bits. `WORDS` leaves one word to spare.
pub(crate) struct PlaneBuilder<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> PlaneBuilder<WORDS> {
    pub const EMPTY: Self = Self([0; WORDS]);

    /// Puts a stone at `point + i` for each bit `i` of `bits`.
    #[inline(always)]
    pub fn put(&mut self, point: usize, bits: u64) {
        let (word, shift) = (point / 64, point % 64);
        self.0[word] |= bits << shift;
        self.0[word + 1] |= (bits >> 1) >> (63 - shift);
    }

    #[inline(always)]
    pub fn append_to(&self, size: Size, planes: &mut Vec<u8>) {
        // Copying the whole array and cutting back is faster than a copy of variable length.
        let end = planes.len() + size.plane_bytes();
        planes.extend_from_slice(self.0.map(u64::to_le_bytes).as_flattened());
        planes.truncate(end);
    }
}
