//! The fused check-and-count loop over text, written once for all instruction sets.

use super::layout::{BLOCK, Block, Layout};
use super::prefetch::{GROUP, Prefetcher};
use crate::batch::Boards;
use crate::board::Counts;
use crate::board::planes::Symbols;

/// One bit for each byte of a block.
pub(super) struct Masks {
    pub black: u64,
    pub white: u64,
    /// The bytes that equal the empty board's.
    pub as_template: u64,
}

/// An instruction set. Holding a value proves that the CPU has it.
pub(super) trait Lanes: Copy {
    fn classify(self, bytes: &[u8; BLOCK], template: &[u8; BLOCK], symbols: Symbols) -> Masks;

    /// Checks and counts one board whose planes are not wanted.
    #[inline(always)]
    fn count_board(self, symbols: Symbols, blocks: &[Block], text: &[u8]) -> Option<Counts> {
        mask_board::<Self, false>(self, symbols, blocks, text, &mut [])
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

/// Appends the boards at the start of `text` that follow `layout`.
#[inline(always)]
pub(super) fn scan<L: Lanes>(lanes: L, layout: &Layout, text: &[u8], planes: bool, out: &mut Boards) {
    // A known number of blocks unrolls the inner loop: 6 is 19x19, and 7 is that with CRLF.
    let blocks = &layout.blocks[..];
    match (blocks.len(), planes) {
        (6, false) => scan_as::<L, false>(lanes, layout, &blocks[..6], text, out),
        (7, false) => scan_as::<L, false>(lanes, layout, &blocks[..7], text, out),
        (_, false) => scan_as::<L, false>(lanes, layout, blocks, text, out),
        (_, true) => scan_as::<L, true>(lanes, layout, blocks, text, out),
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
    let board_bytes = if PLANES { layout.size.board_bytes() } else { 0 };
    let mut stones = vec![[0; 2]; if PLANES { blocks.len() } else { 0 }];
    let mut padded = Vec::new();
    while text.len() >= stride {
        // The last block of a board reaches past it, so the last boards of the slice are copied and padded.
        let (mut group, boards) = match text.len().checked_sub(reach) {
            Some(spare) => (text, GROUP.min(spare / stride + 1)),
            None => {
                padded.clear();
                padded.extend_from_slice(&text[..stride]);
                padded.resize(reach, 0);
                (&padded[..], 1)
            }
        };
        let (mut prefetcher, mut counts, mut done) =
            (Prefetcher::new(text, blocks.len()), [Counts::default(); GROUP], 0);
        let planes_start = out.planes.len();
        if PLANES {
            out.planes.resize(planes_start + boards * board_bytes + size_of::<u128>(), 0);
        }
        while done < boards {
            prefetcher.step();
            let board = if PLANES {
                mask_board::<L, true>(lanes, layout.symbols, blocks, &group[..reach], &mut stones)
            } else {
                lanes.count_board(layout.symbols, blocks, &group[..reach])
            };
            let Some(board) = board else { break };
            if PLANES {
                let planes = &mut out.planes[planes_start + done * board_bytes..];
                write_plane(blocks, stones.iter().map(|sides| sides[0]), planes);
                write_plane(blocks, stones.iter().map(|sides| sides[1]), &mut planes[board_bytes / 2..]);
            }
            counts[done % GROUP] = board;
            (done, group) = (done + 1, &group[stride..]);
        }
        out.counts.extend_from_slice(&counts[..done]);
        out.planes.truncate(planes_start + done * board_bytes);
        if done < boards {
            return;
        }
        text = &text[boards * stride..];
    }
}

/// Turns a board into bit masks, checks them, and counts by popcount. With `PLANES`, leaves each
/// block's black and white stones in `stones`, a bit for each cell.
#[inline(always)]
pub(super) fn mask_board<L: Lanes, const PLANES: bool>(
    lanes: L,
    symbols: Symbols,
    blocks: &[Block],
    text: &[u8],
    stones: &mut [[u64; 2]],
) -> Option<Counts> {
    let (mut black, mut white, mut valid) = (0, 0, u64::MAX);
    for (index, (bytes, block)) in text.as_chunks().0.iter().zip(blocks).enumerate() {
        let masks = lanes.classify(bytes, &block.template, symbols);
        let (black_cells, white_cells) = (masks.black & block.cells, masks.white & block.cells);
        valid &= masks.as_template | black_cells | white_cells | block.beyond;
        black += black_cells.count_ones();
        white += white_cells.count_ones();
        if PLANES {
            stones[index] = [lanes.gather(black_cells, block.cells), lanes.gather(white_cells, block.cells)];
        }
    }
    (valid == u64::MAX).then_some(Counts { black: black as u16, white: white as u16 })
}

/// Joins the blocks' bits into a plane. It only stores, which is fast, and so writes zeros up to 16
/// bytes past the plane's end.
#[inline(always)]
fn write_plane(blocks: &[Block], stones: impl Iterator<Item = u64>, plane: &mut [u8]) {
    let (mut pending, mut at) = (0u128, 0);
    for (block, bits) in blocks.iter().zip(stones) {
        let byte = block.first_point / 8;
        pending = pending >> (8 * (byte - at)) | u128::from(bits) << (block.first_point % 8);
        plane[byte..][..size_of::<u128>()].copy_from_slice(&pending.to_le_bytes());
        at = byte;
    }
}
