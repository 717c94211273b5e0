//! One line of a dump, read on its own.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::alphabet::{Alphabet, is_blank};
use super::row::Row;
use crate::error::{Message, character, excerpt, message, setting, setting_with};

pub(crate) const BOM: &[u8] = "\u{feff}".as_bytes();
pub(super) const CTRL_Z: u8 = 0x1A;
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

/// Why a line is not a row.
pub(super) struct Flaw {
    pub offset: usize,
    pub message: Message,
}

/// A line without its line end, and where its content lies.
#[derive(Clone, Debug)]
pub(super) struct Line<B> {
    pub bytes: B,
    pub number: u64,
    pub alphabet: Arc<Alphabet>,
    /// The characters before `bytes`, where a second file was joined on in mid-line.
    indent: u64,
    /// The range of the line without its padding.
    trimmed: Range<usize>,
    /// The range of the line without its padding and its pasted line number.
    body: Range<usize>,
}

impl<'a> Line<&'a [u8]> {
    /// `among_numbered` says whether a line number is to be expected, so that a lone one is a blank line.
    pub fn new(bytes: &'a [u8], number: u64, among_numbered: bool, alphabet: &Arc<Alphabet>) -> Self {
        let trimmed = trim(bytes, 0..bytes.len(), alphabet);
        let body = match after_line_number(bytes, trimmed.clone(), alphabet) {
            Some(rest) if !rest.is_empty() || among_numbered => rest,
            _ => trimmed.clone(),
        };
        Line { bytes, number, alphabet: alphabet.clone(), indent: 0, trimmed, body }
    }

    pub fn to_owned(&self) -> Line<Vec<u8>> {
        let Line { bytes, number, alphabet, indent, trimmed, body } = self.clone();
        Line { bytes: bytes.to_vec(), number, alphabet, indent, trimmed, body }
    }
}

impl<B: AsRef<[u8]>> Line<B> {
    pub fn body(&self) -> &[u8] {
        &self.bytes.as_ref()[self.body.clone()]
    }

    pub fn start(&self) -> usize {
        self.body.start
    }

    pub fn is_numbered(&self) -> bool {
        self.body != self.trimmed
    }

    /// Whether a line number stands here with no `.` or the like after it.
    pub fn has_bare_number(&self) -> bool {
        let prefix = &self.bytes.as_ref()[self.trimmed.start..self.body.start];
        self.is_numbered() && prefix.iter().all(|&byte| byte.is_ascii_digit() || is_blank(byte))
    }

    /// Returns the column of a byte, in characters from 1.
    pub fn column(&self, offset: usize) -> u64 {
        let before = &self.bytes.as_ref()[..offset];
        let before = before.strip_prefix(BOM).unwrap_or(before).to_vec();
        self.indent + String::from_utf8_lossy(&before).chars().count() as u64 + 1
    }

    /// Returns the parts before and after a byte, as lines of their own.
    pub fn split_at(&self, offset: usize) -> [Line<Vec<u8>>; 2] {
        let (head, tail) = self.bytes.as_ref().split_at(offset);
        [(head, self.indent), (tail, self.column(offset) - 1)]
            .map(|(bytes, indent)| Line { indent, ..Line::new(bytes, self.number, false, &self.alphabet).to_owned() })
    }

    pub fn row(&self) -> Option<Row> {
        Row::parse(self.body(), &self.alphabet)
    }

    /// Explains why this line is not a row of `width` cells.
    pub fn flaw(&self, width: usize, among_numbered: bool) -> Flaw {
        // In `10.####`, the `10.` is more likely two cells and a foreign character than a line number.
        let prefix = &self.bytes.as_ref()[self.trimmed.start..self.body.start];
        let could_be_cells = !among_numbered && !prefix.iter().any(|byte| (b'2'..=b'9').contains(byte));
        let range = if could_be_cells { &self.trimmed } else { &self.body };
        let text = &self.bytes.as_ref()[range.clone()];
        let alphabet = &*self.alphabet;
        let separators = text.iter().filter(|&&byte| alphabet.is_separator(byte)).count();
        let has_long_cells = alphabet.has_words() || !alphabet.is_judges() && separators + 1 >= width;
        let spaced = has_long_cells || 4 * separators >= text.len().max(8);
        let (offset, cause) = match Row::walk(text, alphabet, spaced, width) {
            Ok(row) => (text.len(), format!("found a short row of {} cells, expected {width}", row.width)),
            Err(offset) => {
                let rest = &text[offset..];
                let is_word = has_long_cells && alphabet.field(rest).len() > 1 && rest[0].is_ascii();
                let found = if is_word { excerpt(alphabet.field(rest)) } else { character(rest) };
                let cause = match (alphabet.cells(&text[..offset]) == width, alphabet.cell(rest, spaced).is_some()) {
                    (true, true) => format!("found a long row of {} cells, expected {width}", alphabet.cells(text)),
                    (true, false) => format!("found {found}, expected the end of the row"),
                    (false, true) => format!("found {found}, expected a space, tab or comma between cells"),
                    (false, false) => format!("found {found}, expected {}", alphabet.expected()),
                };
                (offset, cause)
            }
        };
        let is_numeric = text.iter().all(|byte| b"0123456789-. \t,;\"".contains(byte));
        let has_other_number = text.get(offset).is_some_and(|byte| b"23456789-.".contains(byte));
        let advice = match alphabet.is_judges() && is_numeric && has_other_number {
            true if text[offset..].starts_with(b"-1") => {
                message!["; if 0 is an empty point, pass ", setting_with("symbols", "1,-1,0")]
            }
            true => symbols_advice(),
            false => Message::default(),
        };
        Flaw { offset: range.start + offset, message: message![cause, advice] }
    }

    /// Counts the characters that stand where cells would, valid or not.
    pub fn rough_width(&self) -> usize {
        let is_gap = |byte: u8| self.alphabet.is_separator(byte) || byte == b'"';
        if self.alphabet.has_words() {
            return self.fields();
        }
        // The copy is made because the line may lie in a mapping, which can change after a check for UTF-8.
        let copy = self.body().to_vec();
        String::from_utf8_lossy(&copy).chars().filter(|&c| !(c.is_ascii() && is_gap(c as u8))).count()
    }

    /// Counts the parts between separators.
    pub fn fields(&self) -> usize {
        self.body().split(|&byte| self.alphabet.is_separator(byte)).filter(|field| !field.is_empty()).count()
    }

    /// Whether this reads as a row, whole or damaged, and not as words.
    pub fn looks_like_row(&self) -> bool {
        let body = self.body();
        let (cells, width) = (self.alphabet.cells(body), self.rough_width());
        let is_letter = |byte: u8| byte.is_ascii_alphabetic() && !self.alphabet.is_cell(byte) || !byte.is_ascii();
        let has_words = body.iter().any(|&byte| is_blank(byte))
            && body.windows(2).any(|pair| pair.iter().all(|byte| is_letter(*byte)));
        let has_hash = self.alphabet.is_judges() && body.contains(&b'#');
        let is_near_row = 2 * cells >= width && !has_words && (has_hash || width <= cells + 1 || cells >= 12);
        cells >= 3 && (is_near_row || self.row().is_some())
    }

    /// Whether this is the header of a table that has one board of `width` cells a line, and a column for each point.
    pub fn names_columns(&self, width: usize) -> bool {
        let names: BTreeSet<_> = self.body().split(|&byte| self.alphabet.is_separator(byte)).collect();
        // A board in any symbols has few different ones, also where it is damaged.
        width > 25 && self.fields() == width && names.len() > 8
    }

    /// Whether this has the length and spacing of a row of `width` cells, whatever its characters are.
    pub fn has_shape_of_row(&self, width: usize) -> bool {
        self.rough_width() == width && [1, width].contains(&self.fields())
    }
}

/// The end of a message about rows that may be in symbols which are never guessed.
pub(crate) fn symbols_advice() -> Message {
    message!["; name other symbols with ", setting("symbols"), ", in the order black, white, empty"]
}

/// Drops blanks, empty spreadsheet fields, byte order marks and one pair of quotes from the ends.
fn trim(bytes: &[u8], Range { mut start, mut end }: Range<usize>, alphabet: &Alphabet) -> Range<usize> {
    let is_separator = |byte| alphabet.is_separator(byte);
    loop {
        match &bytes[start..end] {
            [first, ..] if is_separator(*first) => start += 1,
            [.., last] if is_separator(*last) => end -= 1,
            text if text.starts_with(BOM) => start += BOM.len(),
            text if text.starts_with(NO_BREAK_SPACE) => start += NO_BREAK_SPACE.len(),
            text if text.ends_with(NO_BREAK_SPACE) => end -= NO_BREAK_SPACE.len(),
            [.., before, b'"', b'"'] if is_separator(*before) => end -= 2,
            [b'"', inner @ .., b'"'] if !inner.contains(&b'"') => (start, end) = (start + 1, end - 1),
            _ => return start..end,
        }
    }
}

/// Finds the text after a pasted line number: `3. `, `3) `, `3: `, `3 | `, or the bare `3<TAB>` of `cat -n`.
fn after_line_number(bytes: &[u8], text: Range<usize>, alphabet: &Alphabet) -> Option<Range<usize>> {
    let digits = bytes[text.clone()].iter().take(13).take_while(|byte| byte.is_ascii_digit()).count();
    if !(1..=12).contains(&digits) {
        return None;
    }
    let after_digits = text.start + digits;
    let mark = after_digits + bytes[after_digits..text.end].iter().take_while(|&&byte| is_blank(byte)).count();
    // `1:0` may be a damaged `1.0`, whose rest would pass for another cell.
    let may_be_cell = alphabet.is_numeric() && alphabet.stone(&bytes[text.start..after_digits]).is_some();
    if may_be_cell && after_digits != 6 && bytes.get(after_digits + 1).is_some_and(u8::is_ascii_digit) {
        return None;
    }
    if mark == text.end {
        return (bytes.get(after_digits) == Some(&b'\t')).then_some(text.end..text.end);
    }
    if matches!(bytes[mark], b'.' | b')' | b':' | b'|') {
        let rest = trim(bytes, mark + 1..text.end, alphabet);
        let is_set_off = mark == after_digits && bytes.get(mark + 1).is_none_or(|&byte| is_blank(byte));
        if alphabet.may_follow_digit(bytes[mark]) && !is_set_off {
            return None;
        }
        // Without a blank, `2.5` is a number.
        let decimal = rest.start == mark + 1 && (1..5).contains(&rest.len());
        return (!decimal).then_some(rest);
    }
    let rest = &bytes[mark..text.end];
    // `cat -n` pads to six columns, and no first cell looks like that.
    let is_numbering = bytes[after_digits] == b'\t' && (!rest.contains(&b'\t') || after_digits == 6);
    (mark > after_digits && (is_numbering || !rest.iter().any(|&byte| alphabet.is_separator(byte))))
        .then(|| trim(bytes, mark..text.end, alphabet))
}
