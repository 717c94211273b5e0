//! Reads the value of a board in a table: a line of symbols, or a list of numbers.

use super::{NOT_A_CELL, cell_number};
use crate::error::{Message, character, excerpt, message};
use crate::formats::text::alphabet::{STONES, Stone};
use crate::formats::text::{Alphabet, symbols_advice};

/// Why a value is no board, and the offset in its text.
pub(super) type Flaw = (usize, Message);

pub(super) fn is_list(text: &[u8]) -> bool {
    text.trim_ascii_start().starts_with(b"[")
}

/// Appends the cells of a line of symbols. If the value has several lines, it returns their number.
pub(super) fn read_symbols(text: &[u8], alphabet: &Alphabet, cells: &mut Vec<Stone>) -> Result<Option<usize>, Flaw> {
    let (mut offset, mut shape) = (0, RowLengths::default());
    for whole_line in text.split(|&byte| byte == b'\n') {
        let line = whole_line.trim_ascii();
        let (start, before) = (offset + whole_line.len() - whole_line.trim_ascii_start().len(), cells.len());
        offset += whole_line.len() + 1;
        let mut is_plain = true;
        cells.extend(alphabet.stones_of_bytes(line).map(|stone| {
            is_plain &= stone.is_some();
            stone.flatten()
        }));
        if !is_plain {
            let mut walk = |spaced| {
                cells.truncate(before);
                alphabet.walk(line, spaced, usize::MAX, |stone| cells.push(stone))
            };
            walk(true).or_else(|spaced_end| walk(false).map_err(|end| end.max(spaced_end))).map_err(|at| {
                let cause = format!("found {}, expected {}", character(&line[at..]), alphabet.expected());
                let is_number = matches!(line[at], b'-' | b'2'..=b'9') && alphabet.is_judges();
                (start + at, if is_number || at == 0 { message![cause, symbols_advice()] } else { cause.into() })
            })?;
        }
        if !line.is_empty() {
            shape.add(cells.len() - before).map_err(|cause| (start, cause.into()))?;
        }
    }
    Ok((shape.rows > 1).then_some(shape.rows))
}

/// Appends the numbers of a list as JSON or NumPy writes it. If it is a list of rows, it returns their number.
pub(super) fn read_list(text: &[u8], numbers: &mut Vec<i16>) -> Result<Option<usize>, Flaw> {
    let (mut at, mut depth, mut row_start, mut shape) = (0, 0, 0, RowLengths::default());
    // A second comma would close an empty field, which is a lost cell.
    let (mut may_delimit, mut has_ended, mut in_rows) = (false, false, 0);
    while let Some(&byte) = text.get(at) {
        let mut len = 1;
        match byte {
            _ if byte.is_ascii_whitespace() => {}
            b'[' if depth < 2 && !has_ended => (depth, row_start, may_delimit) = (depth + 1, numbers.len(), false),
            b']' if depth > 0 => {
                if depth == 2 {
                    in_rows += numbers.len() - row_start;
                    shape.add(numbers.len() - row_start).map_err(|cause| (at, cause.into()))?;
                }
                (depth, may_delimit, has_ended) = (depth - 1, true, depth == 1);
            }
            b',' if may_delimit && depth > 0 => may_delimit = false,
            _ => {
                let ends_word = |byte: &u8| byte.is_ascii_whitespace() || b",[]".contains(byte);
                len += text[at + 1..].iter().take_while(|byte| !ends_word(byte)).count();
                let number = match &text[at..at + len] {
                    [digit @ b'0'..=b'9'] => Some(i16::from(digit - b'0')),
                    b"-1" => Some(-1),
                    word => str::from_utf8(word).ok().and_then(|word| word.parse().ok()).map(cell_number),
                };
                let cause = || format!("found {}, expected a number in a list", excerpt(&text[at..at + len]));
                numbers.push(number.filter(|_| depth > 0).ok_or_else(|| (at, cause().into()))?);
                may_delimit = true;
            }
        }
        at += len;
    }
    if !has_ended || shape.rows > 0 && in_rows != numbers.len() {
        return Err((text.len(), "found a list that is not closed, or that mixes numbers and rows".into()));
    }
    Ok((shape.rows > 0).then_some(shape.rows))
}

/// Appends the stones of a list. `symbols` are the numbers for Black, White and an empty point.
pub(super) fn read_numbers(numbers: &[i16], symbols: [i16; 3], cells: &mut Vec<Stone>) -> Result<(), Flaw> {
    let [black, white, empty] = symbols;
    let is_symbol = |number: i16| (number == black) | (number == white) | (number == empty);
    if numbers.iter().fold(true, |all, &number| all & is_symbol(number)) {
        cells.extend(numbers.iter().map(|&number| STONES[usize::from(number != black) + usize::from(number == empty)]));
        return Ok(());
    }
    let at = numbers.iter().position(|&number| !is_symbol(number)).unwrap_or(0);
    let found = if numbers[at] == NOT_A_CELL { "null or a fraction".into() } else { numbers[at].to_string() };
    let cause = format!("found {found} as cell {} of the list, expected {black}, {white} or {empty}", at + 1);
    Err((0, message![cause, symbols_advice()]))
}

/// Checks that the rows of a board are equally long.
#[derive(Default)]
pub(super) struct RowLengths {
    pub rows: usize,
    width: usize,
}

impl RowLengths {
    pub fn add(&mut self, width: usize) -> Result<(), String> {
        self.rows += 1;
        if self.rows > 1 && width != self.width {
            return Err(format!("found {width} cells in row {} of the board, expected {}", self.rows, self.width));
        }
        self.width = width;
        Ok(())
    }
}
