//! Classifies a line as a header, a title or a row, by the lines after it.

use std::collections::VecDeque;

use super::line::Line;

/// The lines that follow the one being classified. Blank lines are not among them.
pub(super) type Following = VecDeque<Line<Vec<u8>>>;

/// The number of lines that are queued before the first is classified.
pub(super) const LOOKAHEAD: usize = 8;

/// Returns the most common width among the first rows, so that one damaged row does not set the size.
pub(super) fn usual_width<'a>(lines: impl IntoIterator<Item = &'a Line<Vec<u8>>>) -> Option<usize> {
    let widths: Vec<usize> = lines.into_iter().take(5).filter_map(|line| Some(line.row()?.width)).collect();
    let votes = |width: &usize| widths.iter().filter(|other| *other == width).count();
    widths.iter().rev().copied().max_by_key(|width| (votes(width), *width == 19))
}

/// Returns the width of the rows that start at the next line, if rows start there.
pub(super) fn next_width(following: &Following) -> Option<usize> {
    following.front().filter(|next| next.looks_like_row() && !is_plain_count(next))?;
    usual_width(following)
}

/// Whether the line is a number that cannot be a row, not even one with a damaged cell.
fn is_plain_count(line: &Line<Vec<u8>>) -> bool {
    line.body().iter().all(u8::is_ascii_digit) && (line.body().len() < 4 || foreign_digits(line) > 1)
}

fn foreign_digits(line: &Line<Vec<u8>>) -> usize {
    line.body().iter().filter(|&&digit| !line.alphabet.is_cell(digit)).count()
}

/// Whether `line` is a count of boards, given the width of the rows around it.
pub(super) fn is_header(line: &Line<Vec<u8>>, width: Option<usize>, following: &Following) -> bool {
    let digits = line.body();
    if digits.is_empty() || !digits.iter().all(u8::is_ascii_digit) {
        return false;
    }
    // `2 19` is a header with a line number only if the next line has a number too.
    if line.has_bare_number() && following.front().is_some_and(|next| !next.is_numbered()) {
        return false;
    }
    // `00000` may be the rest of a white row. Read as a header, it would make a cut-off file look complete.
    if digits.len() > 1 && digits.iter().all(|&digit| digit == b'0') {
        return false;
    }
    let Some(width) = width else { return digits.len() < 10 || foreign_digits(line) > 2 };
    if digits.len() == width && foreign_digits(line) == 0 {
        // Among rows with separators between their cells, digits without separators are not a row.
        return following.front().is_some_and(|next| next.row().is_some_and(|row| row.width < next.body().len()));
    }
    let round = digits[1..].iter().all(|&digit| digit == b'0');
    let damaged_row = digits.len() >= 10 && digits.len().abs_diff(width) <= 2 && foreign_digits(line) <= 2;
    round || !damaged_row
}

/// Whether `line` is a malformed count, such as `-1`, `2.0` or `1O`.
pub(super) fn is_damaged_header(line: &Line<Vec<u8>>) -> bool {
    let text = String::from_utf8_lossy(line.body());
    let others = text.chars().filter(|c| !c.is_ascii_digit() && *c != ',').count();
    line.has_bare_number() && others == 0 || text.contains(|c: char| c.is_ascii_digit()) && others <= 1
}

/// Whether `line` and any lines after it are titles that end in a header.
pub(super) fn is_title_of_dump(line: &Line<Vec<u8>>, following: &Following) -> bool {
    let mut rest = following.clone();
    if line.looks_like_row() {
        return false;
    }
    while let Some(next) = rest.pop_front() {
        if is_header(&next, next_width(&rest), &rest) {
            return true;
        }
        if next.looks_like_row() {
            break;
        }
    }
    false
}
