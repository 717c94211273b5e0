//! The loop over rows of `1`, `-1` and `0`, whose lengths vary with their stones.

use super::lanes::Lanes;
use super::layout::BLOCK;
use super::prefetch::prefetch;

/// Text is checked in pieces of about this length. A piece with anything unusual is left to the caller.
pub(crate) const PIECE_BYTES: usize = 8 << 10;
const PREFETCH_DISTANCE: usize = 2048;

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
    let mut rows = SignedRows::default();
    loop {
        let rest = &text[rows.len..];
        let (near, far) = rest.split_at(rest.len().min(PIECE_BYTES));
        let end = memchr::memchr(b'\n', far).map(|at| near.len() + at).or_else(|| memchr::memrchr(b'\n', near));
        let Some(piece) = end.map(|end| &rest[..=end]) else { return rows };
        for bits in &mut rows.bits {
            // A cell takes two bytes or more. Room for all is made once the layout has proved right.
            bits.reserve(if rows.len > 0 { rest.len() / 16 + 32 } else { 0 });
            bits.resize(rows.cells / 8 + piece.len() / 16 + 24, 0);
        }
        let is_sound = if layout.is_padded {
            scan_piece::<true>(lanes, layout, piece, &mut rows)
        } else {
            scan_piece::<false>(lanes, layout, piece, &mut rows)
        };
        if !is_sound {
            return rows;
        }
    }
}

/// Appends the rows of `piece`, which is whole lines, unless one of them does not follow the layout.
#[inline(always)]
fn scan_piece<const PADDED: bool>(
    lanes: impl Lanes,
    layout: SignedLayout,
    piece: &[u8],
    rows: &mut SignedRows,
) -> bool {
    let SignedLayout { width, gap, .. } = layout;
    // After a tab, a space would make the first cell read as a line number.
    let (space, gap_is_single) = (if gap == b'\t' { b'\n' } else { b' ' }, if gap == b' ' { 0 } else { u64::MAX });
    let row_starts = (0..BLOCK).step_by(width).fold(0u64, |starts, cell| starts | 1 << cell);
    let (blocks, tail) = piece.as_chunks::<BLOCK>();
    let mut last = [b'\n'; BLOCK];
    last[..tail.len()].copy_from_slice(tail);

    let [plus_bits, minus_bits] = &mut rows.bits;
    let (mut cells, mut lines, mut wrong) = (rows.cells, 0, 0);
    let unfinished = |bits: &[u8]| u64::from(bits[cells / 8]) & ((1 << (cells % 8)) - 1);
    let (mut plus_pending, mut minus_pending) = (unfinished(plus_bits), unfinished(minus_bits));
    // What the block before ended in, and the cells that are due before the next row.
    let (mut last_minus, mut last_digit, mut last_cr, mut in_line_end, mut due) = (0, 0, 0, true, 0usize);
    for index in 0..=blocks.len() {
        let bytes = blocks.get(index).unwrap_or(&last);
        prefetch(bytes.as_ptr().wrapping_add(PREFETCH_DISTANCE));
        let (minus, one) = (lanes.equal(bytes, &[b'-'; BLOCK]), lanes.equal(bytes, &[b'1'; BLOCK]));
        let digit = one | lanes.equal(bytes, &[b'0'; BLOCK]);
        let (gaps, lf) = (lanes.equal(bytes, &[gap; BLOCK]), lanes.equal(bytes, &[b'\n'; BLOCK]));
        let (after_minus, after_digit) = (minus << 1 | last_minus, digit << 1 | last_digit);
        (last_minus, last_digit) = (minus >> 63, digit >> 63);
        let mut known = minus | digit | gaps | lf;
        if PADDED {
            let cr = lanes.equal(bytes, &[b'\r'; BLOCK]);
            known |= cr | lanes.equal(bytes, &[space; BLOCK]);
            wrong |= (cr << 1 | last_cr) & !lf;
            last_cr = cr >> 63;
        }
        wrong |= !known | after_minus & !one | after_digit & (digit | minus) | gaps & gap_is_single & !after_digit;

        // A carry runs from a line's end to the next digit, which must be the first of a row.
        let firsts;
        (firsts, in_line_end) = (!digit).carrying_add(lf, in_line_end);
        let (firsts, len) = (lanes.gather(firsts, digit), digit.count_ones().min(BLOCK as u32 / 2) as usize);
        wrong |= firsts ^ row_starts << due.min(BLOCK - 1) & ((1 << len) - 1);
        due = due.wrapping_add(width * firsts.count_ones() as usize).wrapping_sub(len);
        lines += lf.count_ones();

        plus_pending |= lanes.gather(one ^ after_minus, digit) << (cells % 8);
        minus_pending |= lanes.gather(after_minus, digit) << (cells % 8);
        plus_bits[cells / 8..][..8].copy_from_slice(&plus_pending.to_le_bytes());
        minus_bits[cells / 8..][..8].copy_from_slice(&minus_pending.to_le_bytes());
        let done = (cells % 8 + len) & !7;
        (plus_pending, minus_pending, cells) = (plus_pending >> done, minus_pending >> done, cells + len);
    }
    let is_sound = wrong == 0 && due == 0;
    if is_sound {
        rows.cells = cells;
        rows.lines += u64::from(lines) - (BLOCK - tail.len()) as u64;
        rows.len += piece.len();
    }
    is_sound
}
