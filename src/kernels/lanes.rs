//! What the loops over text need from an instruction set, with plain code for any CPU as the default.

use super::layout::{BLOCK, Block};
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

/// Compares and sums in arrays of `WIDTH` bytes, which the compiler turns into vectors. It takes any symbols.
#[derive(Clone, Copy)]
pub(super) struct Comparing<const WIDTH: usize> {
    symbols: CellBytes,
    wrong: [u8; WIDTH],
}

impl<const WIDTH: usize> Comparing<WIDTH> {
    pub fn new(symbols: CellBytes) -> Self {
        Comparing { symbols, wrong: [0; WIDTH] }
    }
}

impl<const WIDTH: usize> Tally for Comparing<WIDTH> {
    #[inline(always)]
    fn count(&mut self, blocks: &[Block], text: &[u8]) -> Counts {
        let (CellBytes { black, white, star, .. }, mut counts) = (self.symbols, Counts::default());
        let all_if = |is_so: bool| 0u8.wrapping_sub(is_so.into());
        // A lane's sum must fit a byte.
        let most = usize::from(u8::MAX) * WIDTH / BLOCK;
        for (text, blocks) in text.as_chunks::<BLOCK>().0.chunks(most).zip(blocks.chunks(most)) {
            let (mut blacks, mut whites) = ([0u8; WIDTH], [0u8; WIDTH]);
            for (bytes, block) in text.iter().zip(blocks) {
                for start in (0..BLOCK).step_by(WIDTH) {
                    for lane in 0..WIDTH {
                        let (at, byte) = (start + lane, bytes[start + lane]);
                        let cell_is = |symbol| all_if(byte == symbol) & block.cell_bytes[at];
                        let sound =
                            all_if(byte == block.template[at]) | cell_is(black) | cell_is(white) | cell_is(star);
                        self.wrong[lane] |= !sound & block.board_bytes[at];
                        blacks[lane] = blacks[lane].wrapping_sub(cell_is(black));
                        whites[lane] = whites[lane].wrapping_sub(cell_is(white));
                    }
                }
            }
            let sum = |lanes: [u8; WIDTH]| lanes.into_iter().map(u32::from).sum::<u32>() as u16;
            counts = Counts { black: counts.black + sum(blacks), white: counts.white + sum(whites) };
        }
        counts
    }

    #[inline(always)]
    fn is_sound(&self) -> bool {
        self.wrong == [0; WIDTH]
    }
}
