//! The fused check-and-count loop over text, written once for all instruction sets.

use super::layout::{BLOCK, Block, Layout, TEXT_PLANE_WORDS};
use super::prefetch::{GROUP, Prefetcher};
use crate::batch::Boards;
use crate::board::planes::PlaneBuilder;
use crate::board::{Counts, Size};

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
    // A known number of blocks unrolls the inner loop: 6 is 19x19, and 7 is that with CRLF.
    match (&layout.blocks[..], planes) {
        (blocks @ [_, _, _, _, _, _], false) => scan_as::<L, false>(lanes, layout, &blocks[..6], text, out),
        (blocks @ [_, _, _, _, _, _, _], false) => scan_as::<L, false>(lanes, layout, &blocks[..7], text, out),
        (blocks, false) => scan_as::<L, false>(lanes, layout, blocks, text, out),
        (blocks, true) => scan_as::<L, true>(lanes, layout, blocks, text, out),
    }
}

#[inline(always)]
fn scan_as<L: Lanes, const PLANES: bool>(
    lanes: L,
    layout: &Layout,
    blocks: &[Block],
    mut text: &[u8],
    out: &mut Boards,
) {
    let (stride, reach) = (layout.stride(), blocks.len() * BLOCK);
    while text.len() >= reach {
        let mut prefetcher = Prefetcher::new(text, blocks.len());
        let mut counts = [Counts::default(); GROUP];
        let (mut done, mut wrong) = (0, false);
        while done < GROUP && text.len() >= reach {
            prefetcher.step();
            let Some(board) = scan_board::<L, PLANES>(lanes, layout.size, blocks, &text[..reach], &mut out.planes)
            else {
                wrong = true;
                break;
            };
            counts[done] = board;
            (done, text) = (done + 1, &text[stride..]);
        }
        out.counts.extend_from_slice(&counts[..done]);
        if wrong {
            return;
        }
    }
    // The last block of a board reaches past it, which the last boards of the slice cannot afford.
    for board in text.chunks_exact(stride) {
        let mut padded = vec![0; reach];
        padded[..stride].copy_from_slice(board);
        let Some(board) = scan_board::<L, PLANES>(lanes, layout.size, blocks, &padded, &mut out.planes) else { return };
        out.counts.push(board);
    }
}

#[inline(always)]
fn scan_board<L: Lanes, const PLANES: bool>(
    lanes: L,
    size: Size,
    blocks: &[Block],
    text: &[u8],
    planes: &mut Vec<u8>,
) -> Option<Counts> {
    let (mut black, mut white, mut valid) = (0, 0, u64::MAX);
    let [mut black_plane, mut white_plane] = [PlaneBuilder::<TEXT_PLANE_WORDS>::EMPTY; 2];
    for (bytes, block) in text.as_chunks().0.iter().zip(blocks) {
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
        return None;
    }
    if PLANES {
        black_plane.append_to(size, planes);
        white_plane.append_to(size, planes);
    }
    Some(Counts { black: black as u16, white: white as u16 })
}
