//! Tells a dump, even a damaged one, from other text that lies beside it.

use super::line::Line;

/// How much some text resembles a dump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Likeness {
    None,
    /// It has rows somewhere, as a README with an example has, or nothing but a number.
    Some,
    /// It begins as a dump does.
    Clear,
}

pub(crate) fn likeness(head: &[u8]) -> Likeness {
    let lines = head.split(|byte| matches!(byte, b'\n' | b'\r')).map(|line| Line::new(line, 0, true));
    let lines: Vec<_> = lines.filter(|line| !line.body().is_empty()).collect();
    let is_number = |line: &Line<&[u8]>| line.body().iter().all(u8::is_ascii_digit);
    // Only rows that hold a `#` or nothing but cells: a column of numbers can be mostly ones and zeros.
    let is_row = |line: &Line<&[u8]>| {
        line.looks_like_row() && (line.body().contains(&b'#') || line.row().is_some()) && line.rough_width() >= 4
    };
    // Rows in other characters, such as dots.
    let is_block = |rows: &[Line<&[u8]>]| {
        let is_like_first =
            |row: &[u8]| row.len() == rows[0].bytes.len() && !row.iter().any(|byte| b" 23456789".contains(byte));
        (5..=25).contains(&rows[0].bytes.len()) && rows.iter().all(|row| is_like_first(row.bytes))
    };
    let has_header = lines.first().is_some_and(is_number);
    let rows = &lines[usize::from(has_header)..];
    if rows.len() >= 3 && rows.iter().take(5).all(is_row) {
        return Likeness::Clear;
    }
    let only_rows = !lines.is_empty() && rows.iter().all(Line::looks_like_row);
    let after_header = has_header && (rows.first().is_some_and(is_row) || rows.get(..5).is_some_and(is_block));
    if only_rows || after_header || lines.windows(4).any(|lines| lines.iter().all(is_row)) {
        Likeness::Some
    } else {
        Likeness::None
    }
}
