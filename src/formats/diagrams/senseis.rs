//! Whole boards in the form of Sensei's Library, whose lines start with `$$`.

use super::{Diagram, Flaw, Parser};
use crate::board::{Color, Sides, Size};
use crate::error::{character, excerpt, plural};
use crate::formats::text::alphabet::Stone;

pub(crate) const PREFIX: &[u8] = b"$$";
const ONLY_A_PART: &str = "only whole boards are read, with an edge on all four sides";

#[derive(Default)]
pub(super) struct Senseis {
    state: State,
    /// Whether the title gives the odd numbers to White.
    white_is_first: bool,
}

#[derive(Default)]
enum State {
    #[default]
    Outside,
    /// Below the top edge. `width` is known from the first row.
    InRows { width: usize, cells: Vec<Stone> },
    /// In the rest of a damaged board, or of a part of a board.
    Skipping,
}

enum Kind {
    Edge,
    Row,
    Title,
}

fn kind(line: &[u8]) -> Option<Kind> {
    let text = line.strip_prefix(PREFIX)?;
    let words = || text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let is_edge = text.iter().all(|byte| b"-+| \t".contains(byte)) && bytecount::count(text, b'-') >= 2;
    // A part of a board may have no edge at either side.
    let is_cells =
        words().count() >= 3 && words().all(|word| word.len() == 1) && text.iter().any(|byte| b".XO".contains(byte));
    Some(match text.trim_ascii() {
        _ if is_edge => Kind::Edge,
        [b'|', ..] | [.., b'|'] => Kind::Row,
        _ if is_cells => Kind::Row,
        _ => Kind::Title,
    })
}

pub(super) fn starts(line: &[u8], next: &[u8]) -> bool {
    kind(line).is_some() && matches!(kind(next), Some(Kind::Row))
}

/// Numbers are moves, which are taken as drawn: they capture nothing.
pub(crate) fn stone(symbol: &[u8], white_is_first: bool) -> Option<Stone> {
    match symbol {
        [b'X' | b'B' | b'#' | b'Y' | b'Z'] => Some(Some(Color::Black)),
        [b'O' | b'W' | b'@' | b'Q' | b'P'] => Some(Some(Color::White)),
        [b'.' | b',' | b'+' | b'*' | b'a'..=b'z' | b'A'..=b'Z'] => Some(None),
        [.., last] if symbol.iter().all(u8::is_ascii_digit) => {
            Some(Some(if (last % 2 == 1) == white_is_first { Color::White } else { Color::Black }))
        }
        _ => None,
    }
}

/// Whether a line with the prefix is neither an edge nor clearly a row.
pub(crate) fn may_be_title(line: &[u8]) -> bool {
    matches!(kind(line), Some(Kind::Title))
}

impl Senseis {
    /// Appends the cells of a row. A `width` of 0 allows any.
    fn read_row(&self, line: &[u8], width: usize, cells: &mut Vec<Stone>) -> Result<usize, Flaw> {
        let start = line.len() - line[PREFIX.len()..].trim_ascii_start().len();
        let [b'|', inner @ .., b'|'] = &line[start..] else {
            let offset = if line[start..].starts_with(b"|") { line.len() } else { start };
            return Err((offset, format!("found no '|' at this end of the row; {ONLY_A_PART}")));
        };
        let (is_spaced, before, mut at) = (inner.trim_ascii().contains(&b' '), cells.len(), 0);
        while at < inner.len() {
            let digits = inner[at..].iter().take_while(|byte| is_spaced && byte.is_ascii_digit()).count();
            let symbol = &inner[at..at + digits.max(1)];
            if !symbol[0].is_ascii_whitespace() {
                let cause = || format!("found {}, expected a stone, a mark or '.'", character(&inner[at..]));
                cells.push(stone(symbol, self.white_is_first).ok_or_else(|| (start + 1 + at, cause()))?);
            }
            at += symbol.len();
        }
        match cells.len() - before {
            found @ 1..=Size::MAX_SIDE if width == 0 || found == width => Ok(found),
            found => {
                let expected = if width == 0 { format!("1 to {}", Size::MAX_SIDE) } else { width.to_string() };
                Err((line.len() - 1, format!("found a row of {}, expected {expected}", plural(found as u64, "cell"))))
            }
        }
    }
}

impl Parser for Senseis {
    fn push(&mut self, line: &[u8]) -> (Option<Diagram>, Option<Flaw>) {
        let (state, kind) = (std::mem::take(&mut self.state), kind(line));
        let mut flaw = None;
        match (state, &kind) {
            (State::InRows { width, cells }, Some(Kind::Edge)) => {
                let rows = cells.len() / width.max(1);
                let Some(size) = Size::square(width).filter(|_| rows == width) else {
                    let cause = format!("found the edge after {} of {width} cells", plural(rows as u64, "row"));
                    return (None, Some((0, cause + ", expected a square board")));
                };
                self.white_is_first = false;
                return (Some(Diagram { size, cells, sides: Sides::Colors }), None);
            }
            (State::InRows { width, mut cells }, Some(Kind::Row)) if cells.len() <= Size::MAX_POINTS => {
                match self.read_row(line, width, &mut cells) {
                    Ok(width) => self.state = State::InRows { width, cells },
                    Err(found) => (self.state, flaw) = (State::Skipping, Some(found)),
                }
            }
            (State::InRows { .. }, _) => {
                flaw = Some((0, format!("found {}, expected a row or the bottom edge; {ONLY_A_PART}", excerpt(line))));
                self.state = if matches!(kind, Some(Kind::Row)) { State::Skipping } else { State::Outside };
            }
            (State::Outside, Some(Kind::Edge)) => self.state = State::InRows { width: 0, cells: Vec::new() },
            (State::Outside, Some(Kind::Row)) => {
                (self.state, flaw) =
                    (State::Skipping, Some((0, format!("found a row, expected the top edge; {ONLY_A_PART}"))));
            }
            (State::Skipping, Some(Kind::Row)) => self.state = State::Skipping,
            (State::Outside | State::Skipping, _) => self.white_is_first = false,
        }
        if matches!(kind, Some(Kind::Title)) {
            self.white_is_first = line[PREFIX.len()..].starts_with(b"W");
        }
        (None, flaw)
    }

    fn finish(&mut self) -> Option<Result<Diagram, String>> {
        let cause = format!("found the end of the file, expected a row or the bottom edge; {ONLY_A_PART}");
        matches!(self.state, State::InRows { .. }).then_some(Err(cause))
    }
}
