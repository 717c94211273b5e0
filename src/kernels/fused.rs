//! The fused check-and-count loop over text, written once for all instruction sets.

use super::layout::{BLOCK, Layout, TEXT_PLANE_WORDS};
use crate::batch::Boards;
use crate::board::Counts;
use crate::board::planes::PlaneBuilder;

/// Hardware prefetchers stop at each page boundary, so the loops ask for the next page themselves.
pub(super) const PREFETCH_DISTANCE: usize = 4096;

/// One bit for each byte of a block.
pub(super) struct Masks {
    pub black: u64,
    pub white: u64,
    /// The bytes that equal the empty board's.
    pub as_template: u64,
}

/// An instruction set. Holding a value proves that the CPU has it.
pub(super) trait Lanes: Copy {
    fn classify(self, bytes: &[u8; BLOCK], template: &[u8; BLOCK]) -> Masks;

    /// Hints that `address` will be read soon. It need not be valid.
    #[inline(always)]
    fn prefetch(self, _address: *const u8) {}

    /// The bits of `bits` that `mask` selects, moved together.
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

/// Appends the boards at the start of `text` that follow `layout`.
#[inline(always)]
pub(super) fn scan<L: Lanes>(lanes: L, layout: &Layout, text: &[u8], planes: bool, out: &mut Boards) {
    if planes { scan_as::<L, true>(lanes, layout, text, out) } else { scan_as::<L, false>(lanes, layout, text, out) }
}

#[inline(always)]
fn scan_as<L: Lanes, const PLANES: bool>(lanes: L, layout: &Layout, mut text: &[u8], out: &mut Boards) {
    let (stride, reach) = (layout.stride(), layout.blocks.len() * BLOCK);
    while text.len() >= reach {
        if !scan_board::<L, PLANES>(lanes, layout, &text[..reach], out) {
            return;
        }
        text = &text[stride..];
    }
    // The last block of a board reaches past it, which the last boards of the slice cannot afford.
    for board in text.chunks_exact(stride) {
        let mut padded = vec![0; reach];
        padded[..stride].copy_from_slice(board);
        if !scan_board::<L, PLANES>(lanes, layout, &padded, out) {
            return;
        }
    }
}

#[inline(always)]
fn scan_board<L: Lanes, const PLANES: bool>(lanes: L, layout: &Layout, text: &[u8], out: &mut Boards) -> bool {
    let (mut black, mut white, mut valid) = (0, 0, u64::MAX);
    let [mut black_plane, mut white_plane] = [PlaneBuilder::<TEXT_PLANE_WORDS>::EMPTY; 2];
    for (bytes, block) in text.as_chunks().0.iter().zip(&layout.blocks) {
        lanes.prefetch(bytes.as_ptr().wrapping_add(PREFETCH_DISTANCE));
        let masks = lanes.classify(bytes, &block.template);
        let (black_cells, white_cells) = (masks.black & block.cells, masks.white & block.cells);
        valid &= masks.as_template | black_cells | white_cells | block.beyond;
        black += black_cells.count_ones();
        white += white_cells.count_ones();
        if PLANES {
            black_plane.put(block.first_point, lanes.gather(black_cells, block.cells));
            white_plane.put(block.first_point, lanes.gather(white_cells, block.cells));
        }
    }
    if valid != u64::MAX {
        return false;
    }
    out.counts.push(Counts { black: black as u16, white: white as u16 });
    if PLANES {
        black_plane.append_to(layout.size, &mut out.planes);
        white_plane.append_to(layout.size, &mut out.planes);
    }
    true
}

/// The XOR of all bytes, read as fast as the kernels could read them.
#[inline(always)]
pub(super) fn xor<L: Lanes>(lanes: L, bytes: &[u8]) -> u8 {
    let (blocks, tail) = bytes.as_chunks::<BLOCK>();
    let mut sums = [0; BLOCK];
    for block in blocks {
        lanes.prefetch(block.as_ptr().wrapping_add(PREFETCH_DISTANCE));
        sums = std::array::from_fn(|lane| sums[lane] ^ block[lane]);
    }
    sums.iter().chain(tail).fold(0, |sum, byte| sum ^ byte)
}
