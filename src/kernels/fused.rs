//! The fused check-and-count loop over text, written once for all instruction sets.

use super::lanes::{Lanes, Masking, Tally};
use super::layout::{BLOCK, Block, Layout};
use super::prefetch::prefetch_ahead;
use crate::batch::Boards;
use crate::board::Counts;

/// The boards between two tests for damage.
const GROUP: usize = 64;

/// Appends the counts of the boards at the start of `text` that follow `layout`.
#[inline(always)]
pub(super) fn count(tally: impl Tally, layout: &Layout, text: &[u8], out: &mut Vec<Counts>) {
    let (start, stride, parts) = (out.len(), layout.stride(), Parts::of(layout, text));
    out.resize(start + text.len() / stride, Counts::default());
    let counts = &mut out[start..];
    // With a known number of blocks the inner loop is unrolled, and a copy of them can stay in registers. These are
    // the numbers of 9x9, 13x13 and 19x19, each also with CRLF or with separators.
    macro_rules! by_blocks {
        ($($len:literal)*) => {
            match layout.blocks.len() {
                $($len => count_as(tally, &{ layout.blocks.as_chunks::<$len>().0[0] }, stride, &parts, counts),)*
                _ => count_as(tally, &layout.blocks, stride, &parts, counts),
            }
        };
    }
    let sound = by_blocks!(2 3 4 6 7 12);
    out.truncate(start + sound);
}

/// Returns how many boards are sound. It calls nothing, since a call would push the blocks out of the registers.
#[inline(always)]
fn count_as(fresh: impl Tally, blocks: &[Block], stride: usize, parts: &Parts, counts: &mut [Counts]) -> usize {
    // The first board goes alone, since the layout may be wrong. So do those of a group with damage.
    let (reach, mut done, mut single_until) = (blocks.len() * BLOCK, 0, 1);
    while done < counts.len() {
        let (mut text, boards) = parts.starting_at(done, stride);
        let (boards, mut tally) = (boards.min(if done < single_until { 1 } else { GROUP }), fresh);
        for counts in &mut counts[done..][..boards] {
            prefetch_ahead(text, reach);
            *counts = tally.count(blocks, &text[..reach]);
            text = &text[stride..];
        }
        match tally.is_sound() {
            true => done += boards,
            false if boards > 1 => single_until = done + boards,
            false => break,
        }
    }
    done
}

/// The last block of a board reaches past it, so the last boards of a text are copied and padded.
struct Parts<'a> {
    text: &'a [u8],
    in_place: usize,
    padded: Vec<u8>,
    boards: usize,
}

impl<'a> Parts<'a> {
    fn of(layout: &Layout, text: &'a [u8]) -> Self {
        let (stride, reach) = (layout.stride(), layout.blocks.len() * BLOCK);
        let (boards, in_place) = (text.len() / stride, (text.len() + stride).saturating_sub(reach) / stride);
        let rest = &text[in_place * stride..boards * stride];
        let padded = if rest.is_empty() { Vec::new() } else { [rest, &[0; BLOCK]].concat() };
        Parts { text, in_place, padded, boards }
    }

    /// Returns text that starts with this board, and the number of boards that can be read from it.
    #[inline(always)]
    fn starting_at(&self, board: usize, stride: usize) -> (&[u8], usize) {
        match board.checked_sub(self.in_place) {
            None => (&self.text[board * stride..], self.in_place - board),
            Some(copied) => (&self.padded[copied * stride..], self.boards - board),
        }
    }
}

/// Appends the counts and planes of the boards at the start of `text` that follow `layout`.
#[inline(always)]
pub(super) fn scan(lanes: impl Lanes, layout: &Layout, text: &[u8], out: &mut Boards) {
    let (stride, blocks, board_bytes) = (layout.stride(), &layout.blocks[..], layout.size.board_bytes());
    let (mut stones, parts, mut done) = (vec![[0; 2]; blocks.len()], Parts::of(layout, text), 0);
    while done < parts.boards {
        let (group, boards) = parts.starting_at(done, stride);
        let boards = boards.min(GROUP);
        let mut end = out.planes.len();
        out.planes.resize(end + boards * board_bytes + size_of::<u128>(), 0);
        for board in 0..boards {
            prefetch_ahead(&group[board * stride..], stride);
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
        done += boards;
    }
}

/// Counts a board, and leaves each block's black and white stones in `stones`, a bit for each cell.
#[inline(always)]
fn mask_board(lanes: impl Lanes, layout: &Layout, text: &[u8], stones: &mut [[u64; 2]]) -> Option<Counts> {
    let (mut masking, mut counts) = (Masking::new(lanes, layout), Counts::default());
    for ((bytes, block), stones) in text.as_chunks().0.iter().zip(&layout.blocks).zip(stones) {
        let [black, white] = masking.stones(block, bytes);
        counts.black += black.count_ones() as u16;
        counts.white += white.count_ones() as u16;
        *stones = [lanes.gather(black, block.cells), lanes.gather(white, block.cells)];
    }
    masking.is_sound().then_some(counts)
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
