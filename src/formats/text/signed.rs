//! Joins the rows of `1`, `-1` and `0` that a kernel has read into boards.
//!
//! Such boards differ in length, so a thread that works ahead cannot know at which row one begins.

use super::grammar::Grammar;
use super::row::Row;
use crate::batch::{Boards, Collector};
use crate::board::planes::bit;
use crate::board::{Color, Counts, Size};
use crate::kernels::{SignedLayout, SignedRows};
use crate::settings::ReadSettings;

/// A load of 8 bytes gives this many bits from any bit on, in whole bytes.
const BITS_A_LOAD: usize = 56;

/// Reads rows from the start of `text`. Their bits are Black's and White's, by [`signs`](super::Alphabet::signs).
pub(super) fn scan(settings: &ReadSettings, layout: SignedLayout, signs: [usize; 2], text: &[u8]) -> SignedRows {
    let mut rows = settings.kernel.scan_signed(layout, text);
    if signs != [0, 1] {
        let [plus, minus] = &rows.bits;
        let zero = plus.iter().zip(minus).map(|(plus, minus)| !(plus | minus)).collect();
        rows.bits = signs.map(|sign| [plus, minus, &zero][sign].clone());
    }
    rows
}

/// Hands the rows to the grammar, if it expects them all. Returns whether it did.
pub(super) fn take(
    settings: &ReadSettings,
    (layout, rows): (SignedLayout, &SignedRows),
    grammar: &mut Grammar,
    out: &mut Collector,
) -> bool {
    let (width, len) = (layout.width, rows.cells / layout.width);
    let expected = grammar.expected_rows().filter(|&(shape, _, room)| shape.width() == width && room >= len as u64);
    let Some((shape, rows_so_far, _)) = expected else { return false };
    let row_at = |index: usize| {
        let mut row = Row::default();
        let colors = || [Color::Black, Color::White].into_iter();
        (index * width..)
            .take(width)
            .for_each(|at| row.push(colors().find(|&color| bit(&rows.bits[color as usize], at))));
        row
    };
    let first = ((shape.height() - rows_so_far) % shape.height()).min(len);
    let whole = (len - first) / shape.height();
    (0..first).for_each(|index| grammar.take_row(shape, &row_at(index), out));
    if whole > 0 {
        let (start, planes) = (first * width, settings.needs.planes);
        let boards = settings.kernel.vectorize(
            #[inline(always)]
            || match shape.size {
                Size::STANDARD if !planes => cut_boards(rows, start, whole, Size::STANDARD, false),
                size => cut_boards(rows, start, whole, size, planes),
            },
        );
        grammar.take_boards(&boards, out);
    }
    (first + whole * shape.height()..len).for_each(|index| grammar.take_row(shape, &row_at(index), out));
    true
}

/// Returns `len` boards, whose cells begin at `start`.
#[inline(always)]
fn cut_boards(rows: &SignedRows, start: usize, len: usize, size: Size, with_planes: bool) -> Boards {
    let (mut boards, points) = (Boards::with_capacity(len, size, with_planes), size.points());
    for board in 0..len {
        let (first, mut stones) = (start + board * points, [0; 2]);
        for (bits, stones) in rows.bits.iter().zip(&mut stones) {
            let bits = &bits[first / 8..][..points / 8 + 8];
            for load in 0..points.div_ceil(BITS_A_LOAD) {
                let (at, taken) = (load * BITS_A_LOAD / 8, BITS_A_LOAD.min(points - load * BITS_A_LOAD));
                let word = bits[at..].first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes));
                let word = word >> (first % 8) & ((1 << taken) - 1);
                *stones += word.count_ones() as u16;
                if with_planes {
                    boards.planes.extend_from_slice(&word.to_le_bytes()[..taken.div_ceil(8)]);
                }
            }
        }
        boards.counts.push(Counts { black: stones[0], white: stones[1] });
    }
    boards
}
