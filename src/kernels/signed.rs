//! The loop over rows of `1`, `-1` and `0`, whose lengths vary with their stones.

use super::lanes::Lanes;
use super::layout::BLOCK;
use super::prefetch::prefetch;

/// Text is checked in pieces of up to this length. A piece with anything unusual is left to the caller.
pub(crate) const PIECE_BYTES: usize = 4 << 10;
const BLOCKS: usize = PIECE_BYTES / BLOCK;
/// The bytes that the bits of a piece's cells take, and room for a store past them.
const ROOM: usize = PIECE_BYTES / 8 + 8;

/// For each kind of byte, a word for each block of a piece, with a spare one at either end.
type Masks<const KINDS: usize> = [[u64; BLOCKS + 2]; KINDS];

/// How the rows of a stretch of text are written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SignedLayout {
    /// The cells of a line.
    pub width: usize,
    /// What stands between cells. Spaces may come in runs.
    gap: u8,
    /// Whether lines end in CRLF, or there are spaces besides another gap.
    is_padded: bool,
}

impl SignedLayout {
    /// Guesses the layout from the first line of `text`.
    pub fn of(text: &[u8], width: usize) -> SignedLayout {
        let text = text.trim_ascii_start();
        let line = &text[..memchr::memchr(b'\n', text).unwrap_or(0)];
        let gap = memchr::memchr3(b',', b';', b'\t', line).map_or(b' ', |at| line[at]);
        SignedLayout { width, gap, is_padded: line.ends_with(b"\r") || gap != b' ' && line.contains(&b' ') }
    }
}

/// The cells of consecutive rows.
#[derive(Debug, Default)]
pub(crate) struct SignedRows {
    /// A bit for each cell that is 1, and for each that is -1. At least 8 bytes of no meaning follow.
    pub bits: [Vec<u8>; 2],
    pub cells: usize,
    /// The lines and bytes that the rows took.
    pub lines: u64,
    pub len: usize,
}

/// Reads the whole lines at the start of `text` that are blank or follow `layout`, or most of them.
#[inline(always)]
pub(super) fn scan(lanes: impl Lanes, layout: SignedLayout, text: &[u8]) -> SignedRows {
    let (mut rows, mut masks, mut cells) = (SignedRows::default(), [[0; BLOCKS + 2]; 6], [[0; BLOCKS + 2]; 4]);
    // A piece begins after a line end.
    masks[4][0] = 1 << 63;
    loop {
        let rest = &text[rows.len..];
        let piece = &rest[..rest.len().min(PIECE_BYTES)];
        let len = classify(lanes, layout, piece, &mut masks);
        for bits in &mut rows.bits {
            // A cell takes two bytes or more. Room for all is made once the layout has proved right.
            bits.reserve(if rows.len > 0 { rest.len() / 16 + ROOM } else { 0 });
            bits.resize(rows.cells / 8 + ROOM, 0);
        }
        let blocks = len.div_ceil(BLOCK);
        let Some(lines) = check(layout, (&masks, blocks), &mut cells).filter(|_| len > 0) else { return rows };
        if !gather(lanes, layout.width, (&cells, blocks), &rest[len..], &mut rows) {
            return rows;
        }
        // The last block was filled up with line ends.
        rows.lines += u64::from(lines) - (blocks * BLOCK - len) as u64;
        rows.len += len;
    }
}

/// Finds the kinds of the bytes of `piece`, as far as its last line end. Returns that length.
#[inline(always)]
fn classify(lanes: impl Lanes, layout: SignedLayout, piece: &[u8], masks: &mut Masks<6>) -> usize {
    let len = memchr::memrchr(b'\n', piece).map_or(0, |end| end + 1);
    // After a tab, a space would make the first cell read as a line number.
    let (gap, space) = ([layout.gap; BLOCK], [if layout.gap == b'\t' { b'\r' } else { b' ' }; BLOCK]);
    let ((blocks, tail), mut last) = (piece[..len].as_chunks::<BLOCK>(), [b'\n'; BLOCK]);
    last[..tail.len()].copy_from_slice(tail);
    let [minus, one, zero, gaps, lf, padding] = masks;
    for index in 0..len.div_ceil(BLOCK).min(BLOCKS) {
        let (bytes, at) = (blocks.get(index).unwrap_or(&last), index + 1);
        (minus[at], one[at]) = (lanes.equal(bytes, &[b'-'; BLOCK]), lanes.equal(bytes, &[b'1'; BLOCK]));
        (zero[at], gaps[at]) = (lanes.equal(bytes, &[b'0'; BLOCK]), lanes.equal(bytes, &gap));
        (lf[at], padding[at]) = (lanes.equal(bytes, &[b'\n'; BLOCK]), 0);
        if layout.is_padded {
            // A CR is marked as both, since no byte is.
            let cr = lanes.equal(bytes, &[b'\r'; BLOCK]);
            (lf[at], padding[at]) = (lf[at] | cr, cr | lanes.equal(bytes, &space) & !gaps[at]);
        }
    }
    len
}

/// Checks that each byte may follow those before it, and returns the number of lines if so. The compiler vectorises
/// this over the blocks. `cells` gets the cells that are 1, those that are -1, all cells, and the last ones of rows.
#[inline(always)]
fn check(layout: SignedLayout, (masks, blocks): (&Masks<6>, usize), cells: &mut Masks<4>) -> Option<u32> {
    let blocks = blocks.min(BLOCKS);
    // Spaces may come in runs, but a second comma would close an empty field.
    let (gap_is_single, mut wrong, mut lines) = (if layout.gap == b' ' { 0 } else { u64::MAX }, 0, 0);
    let [minus, one, zero, gaps, ends, padding] = masks;
    for at in 1..blocks + 1 {
        let earlier = |by: u32, [before, here]: [u64; 2]| here << by | before >> (64 - by);
        let later = |by: u32, mask: &[u64]| mask[at] >> by | mask[at + 1] << (64 - by);
        let pair = |mask: &[u64]| [mask[at - 1], mask[at]];
        let digits = [one[at - 1] | zero[at - 1], one[at] | zero[at]];
        let crs = [ends[at - 1] & padding[at - 1], ends[at] & padding[at]];
        let (digit, after_digit, after_minus) = (digits[1], earlier(1, digits), earlier(1, pair(minus)));
        let may_end = after_digit | earlier(1, pair(ends)) | earlier(1, pair(gaps)) & earlier(2, digits);
        wrong |= !(minus[at] | digit | gaps[at] | ends[at] | padding[at])
            | after_minus & !one[at]
            | after_digit & (digit | minus[at])
            | gaps[at] & gap_is_single & !after_digit
            | ends[at] & !may_end
            | earlier(1, crs) & !(ends[at] ^ crs[1]);
        lines += (ends[at] ^ crs[1]).count_ones();
        let ends_row = later(1, ends) | later(1, gaps) & later(2, ends);
        [cells[0][at], cells[1][at], cells[2][at], cells[3][at]] =
            [one[at] ^ after_minus, after_minus, digit, ends_row];
    }
    (wrong == 0).then_some(lines)
}

/// Appends the cells of the first blocks of `masks`, unless a row is not `width` long. It prefetches from `next` on.
#[inline(always)]
fn gather(
    lanes: impl Lanes,
    width: usize,
    (masks, blocks): (&Masks<4>, usize),
    next: &[u8],
    rows: &mut SignedRows,
) -> bool {
    let row_ends = (0..BLOCK).step_by(width).fold(0u64, |ends, cell| ends | 1 << cell);
    let ([plus, minus, digits, ends_row], [plus_bits, minus_bits]) = (masks, &mut rows.bits);
    let (plus_bits, minus_bits) = (&mut plus_bits[rows.cells / 8..][..ROOM], &mut minus_bits[rows.cells / 8..][..ROOM]);
    let (mut cells, mut wrong, mut due) = (rows.cells % 8, 0, width - 1);
    let mut pending = [plus_bits[0], minus_bits[0]].map(|byte| u64::from(byte) & ((1 << cells) - 1));
    for at in 1..blocks.min(BLOCKS) + 1 {
        prefetch(next.as_ptr().wrapping_add(PIECE_BYTES / 2 + at * BLOCK));
        // No two digits touch, so there are at most 32.
        let (digits, len) = (digits[at], digits[at].count_ones() as usize % BLOCK);
        let ends = lanes.gather(ends_row[at], digits);
        wrong |= ends ^ row_ends << due.min(BLOCK - 1) & ((1 << len) - 1);
        due = due.wrapping_add(width * ends.count_ones() as usize).wrapping_sub(len);
        pending[0] |= lanes.gather(plus[at], digits) << (cells % 8);
        pending[1] |= lanes.gather(minus[at], digits) << (cells % 8);
        plus_bits[cells / 8 % (ROOM - 8)..][..8].copy_from_slice(&pending[0].to_le_bytes());
        minus_bits[cells / 8 % (ROOM - 8)..][..8].copy_from_slice(&pending[1].to_le_bytes());
        let done = (cells % 8 + len) & 56;
        (pending, cells) = ([pending[0] >> done, pending[1] >> done], cells + len);
    }
    let is_sound = wrong == 0 && due == width - 1;
    rows.cells = if is_sound { rows.cells / 8 * 8 + cells } else { rows.cells };
    is_sound
}
