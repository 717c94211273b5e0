//! Recognises a dump, even a damaged one, among the other text files of a folder.

use std::sync::Arc;

use super::alphabet::Alphabet;
use super::line::Line;

/// How much some text resembles a dump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Likeness {
    None,
    /// It has rows somewhere, like a README with an example, or it is only a number.
    Some,
    /// It begins as a dump does.
    Clear,
}

/// Returns the lines of `head` that are not blank.
pub(super) fn lines<'h>(head: &'h [u8], alphabet: &Arc<Alphabet>) -> impl Iterator<Item = Line<&'h [u8]>> {
    let at_lf = head.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    let lines = at_lf.flat_map(|line| line.split(|&byte| byte == b'\r')).zip(1..);
    lines.map(|(line, number)| Line::new(line, number, true, alphabet)).filter(|line| !line.body().is_empty())
}

/// Whether `head` is rows for the most part, or is a few titles and then rows to its end. Prose with an example is not.
pub(crate) fn is_mostly_rows(head: &[u8], alphabet: &Arc<Alphabet>) -> bool {
    let is_row: Vec<_> = lines(head, alphabet).map(|line| line.looks_like_row() && line.rough_width() >= 5).collect();
    let rows = is_row.iter().filter(|&&is_row| is_row).count();
    let has_long_row = || lines(head, alphabet).any(|line| line.row().is_some_and(|row| row.width >= 25));
    (rows >= 3 || has_long_row()) && 2 * rows >= is_row.len() || is_row.ends_with(&[true; 5])
}

pub(crate) fn likeness(head: &[u8], alphabet: &Arc<Alphabet>) -> Likeness {
    let lines: Vec<_> = lines(head, alphabet).collect();
    let is_number = |line: &Line<&[u8]>| line.body().iter().all(u8::is_ascii_digit);
    // A row must hold a `#` or only cells, because a column of numbers can be mostly ones and zeros too.
    let is_row = |line: &Line<&[u8]>| {
        line.looks_like_row() && (line.body().contains(&b'#') || line.row().is_some()) && line.rough_width() >= 4
    };
    let has_header = lines.first().is_some_and(is_number);
    let rows = &lines[usize::from(has_header)..];
    if rows.len() >= 3 && rows.iter().take(5).all(is_row) {
        return Likeness::Clear;
    }
    let is_cut_off = !lines.is_empty()
        && rows.iter().all(|row| row.looks_like_row() || row.body().contains(&b'#') && row.row().is_some());
    let has_header_and_row = lines.windows(2).any(|pair| is_number(&pair[0]) && is_row(&pair[1]));
    let has_rows = lines.windows(4).any(|lines| lines.iter().all(is_row));
    if is_cut_off || has_header_and_row || has_rows || is_foreign_board(rows.iter().map(|row| row.bytes)) {
        Likeness::Some
    } else {
        Likeness::None
    }
}

/// Whether `lines` start with the rows of a board in other characters, such as dots.
pub(super) fn is_foreign_board<'a>(lines: impl Iterator<Item = &'a [u8]>) -> bool {
    let rows: Vec<_> = lines.take(5).map(<[u8]>::trim_ascii).collect();
    let mut symbols = rows.concat();
    symbols.sort_unstable();
    symbols.dedup();
    rows.len() == 5
        && rows.iter().all(|row| row.len() == rows[0].len() && (5..=25).contains(&row.len()))
        && symbols.len() <= 4
        && !symbols.iter().all(u8::is_ascii_digit)
}
