//! What the loops over text need from an instruction set, with plain code for any CPU as the default.

use super::layout::{BLOCK, Block, Layout};
use crate::board::Counts;
use crate::board::planes::CellBytes;

/// An instruction set. Holding a value proves that the CPU has it.
pub(super) trait Lanes: Copy {
    /// Returns a bit for each byte that is the same in both.
    #[inline(always)]
    fn equal(self, bytes: &[u8; BLOCK], others: &[u8; BLOCK]) -> u64 {
        let same: [u8; BLOCK] = std::array::from_fn(|index| u8::from(bytes[index] == others[index]));
        // The product has the lowest bit of each of eight bytes in its top byte.
        let pack = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        same.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | pack(eight))
    }

    /// Packs the bits that `mask` selects into the low bits, as `pext` does.
    #[inline(always)]
    fn gather(self, bits: u64, mut mask: u64) -> u64 {
        let (mut gathered, mut filled) = (0, 0);
        while mask != 0 {
            let start = mask.trailing_zeros();
            let rest = mask & mask.wrapping_add(1 << start);
            gathered |= (bits & (mask ^ rest)) >> (start - filled);
            filled += (mask >> start).trailing_ones();
            mask = rest;
        }
        gathered
    }
}

/// Counts boards without their planes, and notes only whether any of them is damaged.
pub(super) trait Tally: Copy {
    /// `text` is as long as `blocks`.
    fn count(&mut self, blocks: &[Block], text: &[u8]) -> Counts;

    fn is_sound(&self) -> bool;
}

/// No instruction set in particular.
#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Lanes for Portable {}

/// Turns each block into bit masks, checks them, and counts by popcount. It takes any symbols.
#[derive(Clone, Copy)]
pub(super) struct Masking<L> {
    lanes: L,
    symbols: CellBytes,
    valid: u64,
}

impl<L: Lanes> Masking<L> {
    pub fn new(lanes: L, layout: &Layout) -> Self {
        Masking { lanes, symbols: layout.symbols, valid: u64::MAX }
    }

    /// Returns a bit for each byte of the block that is a black stone, and for each that is a white one.
    #[inline(always)]
    pub fn stones(&mut self, block: &Block, bytes: &[u8; BLOCK]) -> [u64; 2] {
        let (lanes, CellBytes { empty, black, white, star }) = (self.lanes, self.symbols);
        let black = lanes.equal(bytes, &[black; BLOCK]) & block.cells;
        let white = lanes.equal(bytes, &[white; BLOCK]) & block.cells;
        let stars = if star == empty { 0 } else { lanes.equal(bytes, &[star; BLOCK]) & block.cells };
        self.valid &= lanes.equal(bytes, &block.template) | black | white | stars | block.beyond;
        [black, white]
    }
}

impl<L: Lanes> Tally for Masking<L> {
    #[inline(always)]
    fn count(&mut self, blocks: &[Block], text: &[u8]) -> Counts {
        let mut counts = Counts::default();
        for (bytes, block) in text.as_chunks().0.iter().zip(blocks) {
            let [black, white] = self.stones(block, bytes);
            counts.black += black.count_ones() as u16;
            counts.white += white.count_ones() as u16;
        }
        counts
    }

    #[inline(always)]
    fn is_sound(&self) -> bool {
        self.valid == u64::MAX
    }
}

/// For any CPU: bytecount counts, and the compiler vectorises the check.
#[derive(Clone, Copy)]
pub(super) struct Bytewise<'a> {
    pub layout: &'a Layout,
    pub wrong: u8,
}

impl Tally for Bytewise<'_> {
    #[inline(always)]
    fn count(&mut self, _: &[Block], text: &[u8]) -> Counts {
        let (CellBytes { empty, black, white, star }, board) = (self.layout.symbols, &text[..self.layout.stride()]);
        self.wrong |= board.iter().zip(&self.layout.template).fold(0, |wrong, (&byte, &template)| {
            let is_symbol = u8::from(byte == black) | u8::from(byte == white) | u8::from(byte == star);
            wrong | (u8::from(byte != template) & !(u8::from(template == empty) & is_symbol))
        });
        Counts { black: bytecount::count(board, black) as u16, white: bytecount::count(board, white) as u16 }
    }

    fn is_sound(&self) -> bool {
        self.wrong == 0
    }
}
