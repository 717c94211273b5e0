//! The fused check-and-count loop over text, written once for all instruction sets.

use super::lanes::{Lanes, Tally};
use super::layout::{BLOCK, Block, Layout};
use super::prefetch::{GROUP, Prefetcher};
use crate::batch::Boards;
use crate::board::Counts;

/// Appends the counts of the boards at the start of `text` that follow `layout`.
#[inline(always)]
pub(super) fn count(tally: impl Tally, layout: &Layout, text: &[u8], out: &mut Vec<Counts>) {
    // With a known number of blocks the inner loop is unrolled, and their templates stay in registers. These are
    // the numbers of 9x9, 13x13 and 19x19, each also with CRLF or with separators.
    macro_rules! by_blocks {
        ($($len:literal)*) => {
            match layout.blocks.len() {
                $($len => count_as(tally, &std::array::from_fn::<_, $len, _>(|at| layout.blocks[at]), layout, text, out),)*
                _ => count_as(tally, &layout.blocks, layout, text, out),
            }
        };
    }
    by_blocks!(2 3 4 6 7 12)
}

#[inline(always)]
fn count_as(fresh: impl Tally, blocks: &[Block], layout: &Layout, mut text: &[u8], out: &mut Vec<Counts>) {
    let (stride, reach, mut padded) = (layout.stride(), blocks.len() * BLOCK, Vec::new());
    // The first board goes alone, since the layout may be wrong. So do those of a group with damage.
    let mut single_boards = 1;
    while let Some((mut group, boards)) = next_group(layout, text, &mut padded) {
        let boards = if single_boards > 0 { 1 } else { boards };
        let (mut tally, mut prefetcher) = (fresh, Prefetcher::new(text, blocks.len()));
        let mut counts = [Counts::default(); GROUP];
        for counts in &mut counts[..boards] {
            prefetcher.step();
            *counts = tally.count(blocks, &group[..reach]);
            group = &group[stride..];
        }
        if tally.is_sound() {
            out.extend_from_slice(&counts[..boards]);
            (text, single_boards) = (&text[boards * stride..], usize::saturating_sub(single_boards, 1));
        } else if boards > 1 {
            single_boards = boards;
        } else {
            return;
        }
    }
}

/// Returns text that starts with the next boards and reaches to the end of their last block, and their number.
#[inline(always)]
fn next_group<'a>(layout: &Layout, text: &'a [u8], padded: &'a mut Vec<u8>) -> Option<(&'a [u8], usize)> {
    let (stride, reach) = (layout.stride(), layout.blocks.len() * BLOCK);
    if text.len() >= GROUP * reach {
        return Some((text, GROUP));
    } else if let Some(spare) = text.len().checked_sub(reach) {
        return Some((text, GROUP.min(spare / stride + 1)));
    }
    text.get(..stride)?.clone_into(padded);
    padded.resize(reach, 0);
    Some((padded, 1))
}

/// Appends the counts and planes of the boards at the start of `text` that follow `layout`.
#[inline(always)]
pub(super) fn scan(lanes: impl Lanes, layout: &Layout, mut text: &[u8], out: &mut Boards) {
    let (stride, blocks, board_bytes) = (layout.stride(), &layout.blocks[..], layout.size.board_bytes());
    let (mut stones, mut padded) = (vec![[0; 2]; blocks.len()], Vec::new());
    while let Some((group, boards)) = next_group(layout, text, &mut padded) {
        let (mut prefetcher, mut end) = (Prefetcher::new(text, blocks.len()), out.planes.len());
        out.planes.resize(end + boards * board_bytes + size_of::<u128>(), 0);
        for board in 0..boards {
            prefetcher.step();
            let Some(counts) = mask_board(lanes, layout, &group[board * stride..], &mut stones) else {
                return out.planes.truncate(end);
            };
            let planes = &mut out.planes[end..];
            write_plane(blocks, stones.iter().map(|sides| sides[0]), planes);
            write_plane(blocks, stones.iter().map(|sides| sides[1]), &mut planes[board_bytes / 2..]);
            out.counts.push(counts);
            end += board_bytes;
        }
        out.planes.truncate(end);
        text = &text[boards * stride..];
    }
}

/// Turns a board into bit masks, checks them, and counts by popcount. It leaves each block's black and white stones
/// in `stones`, a bit for each cell.
#[inline(always)]
fn mask_board(lanes: impl Lanes, layout: &Layout, text: &[u8], stones: &mut [[u64; 2]]) -> Option<Counts> {
    let (symbols, mut black, mut white, mut valid) = (layout.symbols, 0, 0, u64::MAX);
    for ((bytes, block), stones) in text.as_chunks().0.iter().zip(&layout.blocks).zip(stones) {
        let black_cells = lanes.equal(bytes, &[symbols.black; BLOCK]) & block.cells;
        let white_cells = lanes.equal(bytes, &[symbols.white; BLOCK]) & block.cells;
        let stars =
            if symbols.star == symbols.empty { 0 } else { lanes.equal(bytes, &[symbols.star; BLOCK]) & block.cells };
        valid &= lanes.equal(bytes, &block.template) | black_cells | white_cells | stars | block.beyond;
        black += black_cells.count_ones();
        white += white_cells.count_ones();
        *stones = [lanes.gather(black_cells, block.cells), lanes.gather(white_cells, block.cells)];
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
