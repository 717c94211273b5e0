//! Diagrams with a line of letters above and a number before each row, as `showboard` and `stonecount show` draw them.

use super::{Diagram, Flaw, Parser};
use crate::board::{Color, Sides, Size, column_label};
use crate::error::{character, excerpt};
use crate::formats::text::alphabet::Stone;

/// Fewer letters or cells than this may well be words.
const SURE_WIDTH: usize = 5;

#[derive(Default)]
pub(super) struct Coordinates {
    state: State,
    /// The last whole board. It waits for the next words, which may say that it has no colours.
    finished: Option<Diagram>,
    /// The size that the last words ended in. Without that, a board that is not square has lost a row.
    caption: Option<Size>,
}

#[derive(Default)]
enum State {
    #[default]
    Outside,
    /// Directly below the last row of a board.
    BelowRows,
    /// Below a line of this many letters, which may also be the end of the board before.
    BelowLetters { width: usize, may_be_footer: bool },
    /// `due` is the number of the next row.
    InRows { size: Size, due: usize, cells: Vec<Stone> },
    /// In the rest of a damaged board.
    Skipping,
}

/// Returns the number of columns that a line of letters names. Words may follow them.
fn letters(line: &[u8]) -> Option<usize> {
    let words =
        || line.strip_prefix(b"=").unwrap_or(line).split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let run = |label: fn(usize) -> char| {
        let is_label = |&(column, word): &(usize, &[u8])| word.eq_ignore_ascii_case(&[label(column) as u8]);
        words().enumerate().take(Size::MAX_SIDE).take_while(is_label).count()
    };
    let width = run(column_label).max(run(|column| char::from(b'A' + column.min(25) as u8)));
    (width >= SURE_WIDTH || width > 0 && width == words().count()).then_some(width)
}

/// Returns the number at the start of a row, and its length.
fn row_number(line: &[u8]) -> Option<(usize, usize)> {
    let len = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let is_set_off = line.get(len).is_some_and(|&byte| is_gap(byte));
    Some((str::from_utf8(&line[..len]).ok()?.parse().ok().filter(|_| is_set_off)?, len))
}

/// Brackets stand around the last move.
fn is_gap(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'(' | b')')
}

fn stone(byte: u8) -> Option<Stone> {
    match byte {
        b'X' | b'x' => Some(Some(Color::Black)),
        b'O' | b'o' => Some(Some(Color::White)),
        b'.' | b'+' | b',' => Some(None),
        _ => None,
    }
}

/// Appends up to `width` cells from `at` on, and returns where they end.
fn read_cells(line: &[u8], mut at: usize, width: usize, cells: &mut Vec<Stone>) -> usize {
    for _ in 0..width {
        // KataGo numbers the last three moves, in place of the gap after them.
        let numbered = usize::from(line[at - 1].is_ascii_alphabetic() && matches!(line.get(at), Some(b'1'..=b'3')));
        let start = at + numbered + line[at + numbered..].iter().take_while(|&&byte| is_gap(byte)).count();
        let Some(stone) = line.get(start).and_then(|&byte| stone(byte)).filter(|_| start > at) else { break };
        cells.push(stone);
        at = start + 1;
    }
    at
}

/// Returns the number of cells with which a numbered line starts.
fn leading_cells(line: &[u8]) -> usize {
    let mut cells = Vec::new();
    row_number(line).map(|(_, len)| read_cells(line, len, Size::MAX_SIDE, &mut cells));
    cells.len()
}

pub(super) fn starts(line: &[u8], next: &[u8]) -> bool {
    letters(line)
        .is_some_and(|width| row_number(next).is_some() && (width >= SURE_WIDTH || leading_cells(next) == width))
        && next.iter().any(|byte| b".XOxo".contains(byte))
        && !next.contains(&b'#')
}

pub(super) fn is_drawn(line: &[u8]) -> bool {
    letters(line).is_some() || leading_cells(line) > 0
}

/// Appends the cells of row `due`.
fn read_row(line: &[u8], due: usize, width: usize, cells: &mut Vec<Stone>) -> Result<(), Flaw> {
    let Some((_, len)) = row_number(line).filter(|&(number, _)| number == due) else {
        return Err((0, format!("found {}, expected row {due}", excerpt(line))));
    };
    let before = cells.len();
    let mut end = read_cells(line, len, width, cells);
    let numbered =
        line[end - 1].is_ascii_alphabetic() && matches!(line[end..], [b'1'..=b'3'] | [b'1'..=b'3', b' ', ..]);
    end += usize::from(numbered);
    let gap = line[end..].iter().take_while(|&&byte| is_gap(byte)).count();
    let (rest, found) = (&line[end + gap..], cells.len() - before);
    // The number may come again, and words may stand further to the right.
    let is_end = rest.is_empty() || gap > 0 && rest.split(u8::is_ascii_whitespace).next() == Some(&line[..len]);
    let cause = match found == width {
        true if is_end || gap > 1 && rest.get(1).is_some_and(u8::is_ascii_alphabetic) => return Ok(()),
        true => format!("found {}, expected the end of a row of {width} cells", character(rest)),
        false if is_end => format!("found a short row of {found} cells, expected {width}"),
        false if gap == 0 => format!("found {}, expected a space between cells", character(rest)),
        false => format!("found {}, expected 'X', 'O' or '.'", character(rest)),
    };
    Err((end + gap, cause))
}

/// Returns the size at the end of a caption such as `Case #1: a.sgf, 9x13`.
fn size_in(caption: &[u8]) -> Option<Size> {
    let (width, height) = str::from_utf8(caption.rsplit(u8::is_ascii_whitespace).next()?).ok()?.split_once('x')?;
    Size::new(width.parse().ok()?, height.parse().ok()?)
}

impl Coordinates {
    /// Reads a line that must be row `due`.
    fn add_row(&mut self, line: &[u8], size: Size, due: usize, mut cells: Vec<Stone>) -> Option<Flaw> {
        let flaw = read_row(line, due, size.width(), &mut cells).err();
        self.state = match (&flaw, letters(line)) {
            (Some(_), Some(width)) => State::BelowLetters { width, may_be_footer: true },
            (Some(_), None) => State::Skipping,
            (None, _) if due > 1 => State::InRows { size, due: due - 1, cells },
            (None, _) => {
                (self.finished, self.caption) = (Some(Diagram { size, cells, sides: Sides::Colors }), None);
                State::BelowRows
            }
        };
        flaw
    }
}

impl Parser for Coordinates {
    fn push(&mut self, line: &[u8]) -> (Option<Diagram>, Option<Flaw>) {
        let state = std::mem::take(&mut self.state);
        if let State::InRows { size, due, cells } = state {
            return (None, self.add_row(line, size, due, cells));
        } else if let Some(width) = letters(line) {
            let may_be_footer = matches!(state, State::BelowRows | State::Skipping);
            self.state = State::BelowLetters { width, may_be_footer };
            return (None, None);
        }
        let sides = if line.starts_with(b"mover (X)") { Sides::Movers } else { Sides::Colors };
        let finished = self.finished.take().map(|diagram| Diagram { sides, ..diagram });
        let cells = leading_cells(line);
        let flaw = match state {
            State::BelowLetters { width, may_be_footer }
                if cells >= width.min(SURE_WIDTH) || !may_be_footer && width >= SURE_WIDTH =>
            {
                let size = self.caption.filter(|size| size.width() == width).or(Size::square(width));
                size.and_then(|size| self.add_row(line, size, size.height(), Vec::new()))
            }
            State::Skipping if !line.starts_with(super::senseis::PREFIX) => {
                self.state = State::Skipping;
                None
            }
            _ if cells >= SURE_WIDTH => {
                self.state = State::Skipping;
                Some((0, "found a numbered row, expected a line of letters above it".into()))
            }
            _ => {
                self.caption = size_in(line);
                None
            }
        };
        (finished, flaw)
    }

    fn finish(&mut self) -> Option<Result<Diagram, String>> {
        let due = match self.state {
            State::InRows { due, .. } => due,
            State::BelowLetters { width: width @ SURE_WIDTH.., may_be_footer: false } if self.finished.is_none() => {
                width
            }
            _ => return self.finished.take().map(Ok),
        };
        Some(Err(format!("cut off: found the end of the file, expected row {due}")))
    }
}
