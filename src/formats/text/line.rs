//! One line of a judge dump, read on its own.

use std::ops::Range;

use crate::error::character;

pub(super) const BOM: &[u8] = "\u{feff}".as_bytes();
pub(super) const CTRL_Z: u8 = 0x1A;
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();
const EXPECTED_CELL: &str = "'#', '0' or '1'";

pub(super) fn is_cell(byte: u8) -> bool {
    matches!(byte, b'#' | b'0' | b'1')
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';')
}

/// A row of cells. Bit `x` stands for column `x`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row {
    pub width: usize,
    pub black: u64,
    pub white: u64,
}

impl Row {
    /// Parses `bytes` as a row without separators.
    #[inline]
    pub fn compact(bytes: &[u8]) -> Option<Row> {
        let (mut black, mut white, mut valid) = (0, 0, true);
        for &byte in bytes.iter().rev() {
            black = black << 1 | u64::from(byte == b'1');
            white = white << 1 | u64::from(byte == b'0');
            valid &= is_cell(byte);
        }
        valid.then_some(Row { width: bytes.len(), black, white })
    }

    fn push(&mut self, cell: u8) {
        let bit = if self.width < 64 { 1 << self.width } else { 0 };
        self.black |= if cell == b'1' { bit } else { 0 };
        self.white |= if cell == b'0' { bit } else { 0 };
        self.width += 1;
    }
}

/// Why a line is not a row.
pub(super) struct Flaw {
    pub offset: usize,
    pub message: String,
}

/// A line without its line end, and where its content lies.
#[derive(Clone, Debug)]
pub(super) struct Line<B> {
    pub bytes: B,
    pub number: u64,
    /// The characters before `bytes`, where a second file was joined on in mid-line.
    indent: u64,
    /// The range of the line without its padding.
    trimmed: Range<usize>,
    /// The range of the line without its padding and its pasted line number.
    body: Range<usize>,
}

impl<'a> Line<&'a [u8]> {
    /// `among_numbered` says whether a line number is to be expected, so that a lone one is a blank line.
    pub fn new(bytes: &'a [u8], number: u64, among_numbered: bool) -> Self {
        let trimmed = trim(bytes, 0..bytes.len());
        let body = match after_line_number(bytes, trimmed.clone()) {
            Some(rest) if !rest.is_empty() || among_numbered => rest,
            _ => trimmed.clone(),
        };
        Line { bytes, number, indent: 0, trimmed, body }
    }

    pub fn to_owned(&self) -> Line<Vec<u8>> {
        let Line { bytes, number, indent, trimmed, body } = self.clone();
        Line { bytes: bytes.to_vec(), number, indent, trimmed, body }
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
        let before = before.strip_prefix(BOM).unwrap_or(before);
        self.indent + String::from_utf8_lossy(before).chars().count() as u64 + 1
    }

    /// Returns the parts before and after a byte, as lines of their own.
    pub fn split_at(&self, offset: usize) -> [Line<Vec<u8>>; 2] {
        let (head, tail) = self.bytes.as_ref().split_at(offset);
        [(head, self.indent), (tail, self.column(offset) - 1)]
            .map(|(bytes, indent)| Line { indent, ..Line::new(bytes, self.number, false).to_owned() })
    }

    pub fn row(&self) -> Option<Row> {
        let body = self.body();
        Row::compact(body).or_else(|| walk(body, true, usize::MAX).ok())
    }

    /// Explains why this line is not a row of `width` cells.
    pub fn flaw(&self, width: usize, among_numbered: bool) -> Flaw {
        // In `10.####`, the `10.` is more likely two cells and a foreign character than a line number.
        let prefix = &self.bytes.as_ref()[self.trimmed.start..self.body.start];
        let could_be_cells = !among_numbered && !prefix.iter().any(|byte| (b'2'..=b'9').contains(byte));
        let range = if could_be_cells { &self.trimmed } else { &self.body };
        let text = &self.bytes.as_ref()[range.clone()];
        let separators = text.iter().filter(|&&byte| is_separator(byte)).count();
        let flaw = match walk(text, 4 * separators >= text.len().max(8), width) {
            Err(offset) if text.get(offset).is_some_and(|&byte| is_cell(byte)) && cells(&text[..offset]) == width => {
                Flaw { offset, message: format!("found a long row of {} cells, expected {width}", cells(text)) }
            }
            Err(offset) => {
                let expected = match text.get(offset) {
                    _ if cells(&text[..offset]) == width => "the end of the row",
                    Some(&byte) if is_cell(byte) => "a space, tab or comma between cells",
                    _ => EXPECTED_CELL,
                };
                Flaw { offset, message: format!("found {}, expected {expected}", character(&text[offset..])) }
            }
            Ok(row) => Flaw {
                offset: text.len(),
                message: format!("found a short row of {} cells, expected {width}", row.width),
            },
        };
        Flaw { offset: range.start + flaw.offset, ..flaw }
    }

    /// Counts the characters that stand where cells would, valid or not.
    pub fn rough_width(&self) -> usize {
        let text = String::from_utf8_lossy(self.body());
        text.chars().filter(|&c| !matches!(c, ' ' | '\t' | ',' | ';' | '"')).count()
    }

    /// Whether this reads as a row, whole or damaged, and not as words.
    pub fn looks_like_row(&self) -> bool {
        let body = self.body();
        let (cells, width) = (cells(body), self.rough_width());
        let has_words = body.iter().any(|&byte| is_blank(byte))
            && body.windows(2).any(|pair| pair.iter().all(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()));
        cells >= 3 && 2 * cells >= width && !has_words && (body.contains(&b'#') || width - cells <= 1 || cells >= 12)
    }

    /// Whether this has the length and spacing of a row of `width` cells, whatever its characters are.
    pub fn has_shape_of_row(&self, width: usize) -> bool {
        let text = String::from_utf8_lossy(self.body());
        let fields = text.split([' ', '\t', ',', ';']).filter(|field| !field.is_empty()).count();
        self.rough_width() == width && (fields == 1 || fields == width)
    }
}

fn cells(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| is_cell(byte)).count()
}

/// Reads at most `limit` cells, all of them `spaced` apart or none. Fails with the offset of the first wrong byte.
fn walk(text: &[u8], spaced: bool, limit: usize) -> Result<Row, usize> {
    let quoted = text.len() > 2 && text.starts_with(b"\"") && text.ends_with(b"\"");
    let mut row = Row::default();
    let (mut apart, mut delimited) = (true, false);
    for (offset, &byte) in text.iter().enumerate() {
        if is_cell(byte) && row.width < limit && (apart || !spaced) {
            row.push(byte);
            (apart, delimited) = (false, false);
        } else if spaced && is_separator(byte) && (is_blank(byte) || !delimited) {
            // A second comma would close an empty field, which is a lost cell.
            (apart, delimited) = (true, delimited || !is_blank(byte));
        } else if !(spaced && quoted && byte == b'"') {
            return Err(offset);
        }
    }
    Ok(row)
}

/// Drops blanks, empty spreadsheet fields, byte order marks and one pair of quotes from the ends.
fn trim(bytes: &[u8], Range { mut start, mut end }: Range<usize>) -> Range<usize> {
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
fn after_line_number(bytes: &[u8], text: Range<usize>) -> Option<Range<usize>> {
    let digits = bytes[text.clone()].iter().take(13).take_while(|byte| byte.is_ascii_digit()).count();
    if !(1..=12).contains(&digits) {
        return None;
    }
    let after_digits = text.start + digits;
    let mark = after_digits + bytes[after_digits..text.end].iter().take_while(|&&byte| is_blank(byte)).count();
    if mark == text.end {
        return (bytes.get(after_digits) == Some(&b'\t')).then_some(text.end..text.end);
    }
    if matches!(bytes[mark], b'.' | b')' | b':' | b'|') {
        let rest = trim(bytes, mark + 1..text.end);
        // Without a blank, `2.5` is a number.
        let decimal = rest.start == mark + 1 && (1..5).contains(&rest.len());
        return (!decimal).then_some(rest);
    }
    let rest = &bytes[mark..text.end];
    // `cat -n` pads to six columns, and no first cell looks like that.
    let is_numbering = bytes[after_digits] == b'\t' && (!rest.contains(&b'\t') || after_digits == 6);
    (mark > after_digits && (is_numbering || !rest.iter().any(|&byte| is_separator(byte))))
        .then(|| trim(bytes, mark..text.end))
}
