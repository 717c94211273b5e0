//! Makes boards of the rows of a table.

use std::sync::Arc;

use super::board_value::{Flaw, is_list, read_list, read_numbers, read_symbols};
use super::{BoardValue, Row, Rows};
use crate::batch::{Boards, Collector, Origin, Run, Severity};
use crate::board::{Color, Sides, Size};
use crate::error::{Error, Result, excerpt, message, plural};
use crate::formats::text::alphabet::Stone;
use crate::formats::text::{Alphabet, find_alphabet, symbols_advice};
use crate::record::{Field, GameInfo};
use crate::settings::{GameDetail, ReadSettings};

/// Without a stated size, a value needs the cells of a 5x5 board, so that a number or a word does not pass for one.
const MIN_CELLS: usize = 25;

pub(crate) struct RowReader<'a> {
    settings: &'a ReadSettings,
    file: Arc<str>,
    sides: Sides,
    alphabet: Arc<Alphabet>,
    /// The values of Black, White and an empty point in a list.
    numbers: [i16; 3],
}

impl Rows {
    fn texts(&self) -> impl Iterator<Item = &[u8]> {
        self.rows.iter().filter_map(|row| match &row.board {
            BoardValue::Text(range) => Some(&self.text[range.clone()]),
            _ => None,
        })
    }

    /// Whether some value resembles a board, sound or not. A column `board` may also hold numbers, names or chess.
    pub fn resemble_boards(&self) -> bool {
        let has_few_symbols = |text: &[u8]| {
            let mut symbols = text.to_vec();
            symbols.sort_unstable();
            symbols.dedup();
            text.len() >= MIN_CELLS && symbols.len() <= 10
        };
        let is_long_list = |row: &Row| matches!(&row.board, BoardValue::List(range, _) if range.len() >= MIN_CELLS);
        let has_size = |row: &Row| row.facts[..2].iter().all(Option::is_some);
        self.texts().any(has_few_symbols) || self.rows.iter().any(|row| is_long_list(row) || has_size(row))
    }
}

impl<'a> RowReader<'a> {
    /// The symbols are found from the `first` rows.
    pub fn new(settings: &'a ReadSettings, file: Arc<str>, sides: Sides, first: &Rows) -> Result<Self> {
        let lines: Vec<_> = first.texts().filter(|text| !is_list(text)).map(without_apostrophe).collect();
        let alphabet = find_alphabet(&lines.join(&b'\n'), settings).map_err(|_| {
            Error::data(message!["found boards of '0', '1' and '2', whose meanings are not guessed", symbols_advice()])
        })?;
        let sides = settings.arrays.sides.unwrap_or(sides);
        Ok(RowReader { settings, file, sides, alphabet, numbers: settings.given_numbers().unwrap_or([1, -1, 0]) })
    }

    /// Reads rows that follow `before` others.
    pub fn read(&self, rows: &Rows, before: u64, out: &mut Collector) {
        let mut origin = Origin::new(&self.file, Size::STANDARD, self.sides);
        let (mut numbers, mut cells, mut boards) = (Vec::new(), Vec::new(), Boards::default());
        for (row, number) in rows.rows.iter().zip(before + 1..) {
            numbers.clear();
            cells.clear();
            boards.clear();
            let height = match &row.board {
                BoardValue::Text(range) if is_list(&rows.text[range.clone()]) => {
                    read_list(&rows.text[range.clone()], &mut numbers)
                        .and_then(|height| read_numbers(&numbers, self.numbers, &mut cells).map(|()| height))
                }
                BoardValue::Text(range) => {
                    read_symbols(without_apostrophe(&rows.text[range.clone()]), &self.alphabet, &mut cells)
                }
                BoardValue::List(range, height) => {
                    read_numbers(&rows.numbers[range.clone()], self.numbers, &mut cells).map(|()| *height)
                }
                BoardValue::Flawed(cause) => Err((0, cause.clone().into())),
            };
            let described = height.and_then(|height| {
                self.describe(row, &cells, height, &mut origin, &mut boards).map_err(|cause| (0, cause.into()))
            });
            match described {
                Ok(()) => out.push(Run::new(&origin, &boards)),
                Err(flaw) => {
                    out.fault(locate(row, flaw).on_board(number).in_file(&self.file), Severity::Damage, 1);
                    if !self.settings.keeps_going() {
                        return;
                    }
                }
            }
        }
    }

    /// Puts the board of `row` into `boards`, and its size and komi into `origin`.
    fn describe(
        &self,
        row: &Row,
        cells: &[Stone],
        rows_of_value: Option<usize>,
        origin: &mut Origin,
        boards: &mut Boards,
    ) -> Result<(), String> {
        let [width, height, to_move, komi] = row.facts.each_ref().map(Option::as_deref);
        origin.size = self.size(cells.len(), [side("width", width)?, side("height", height)?], rows_of_value)?;
        boards.push_cells(cells, self.settings.needs.planes);
        // A job that does not use these two is not held up by their spelling.
        if self.settings.needs.planes {
            boards.to_move.push(to_move.map(|text| self.color(text)).transpose()?);
        }
        let last_komi = origin.stated.as_ref().and_then(|info| info.text(Field::Komi));
        if self.settings.needs.games >= GameDetail::Info && komi != last_komi {
            origin.stated = komi.map(info_with_komi).transpose()?;
        }
        Ok(())
    }

    fn size(&self, cells: usize, stated: [Option<usize>; 2], rows_of_value: Option<usize>) -> Result<Size, String> {
        let sides = match (stated, rows_of_value.or(self.settings.side)) {
            ([Some(width), Some(height)], _) => [width, height],
            ([Some(width), None], _) => [width, cells / width],
            ([None, Some(height)], _) => [cells / height, height],
            ([None, None], Some(rows)) => [if rows_of_value.is_some() { cells / rows } else { rows }, rows],
            ([None, None], None) => [if cells >= MIN_CELLS { cells.isqrt() } else { 0 }; 2],
        };
        let fits = |size: &Size| size.points() == cells && rows_of_value.is_none_or(|rows| rows == size.height());
        Size::new(sides[0], sides[1]).filter(fits).ok_or_else(|| {
            let found = plural(cells as u64, "cell");
            match (stated, self.settings.side) {
                ([None, None], None) => {
                    format!("found {found}, expected a square board of 5 to 52 a side, or the columns width and height")
                }
                _ => format!("found {found}, expected a board of {}x{}", sides[0], sides[1]),
            }
        })
    }

    fn color(&self, text: &str) -> Result<Color, String> {
        let named = |color: Color, number: i16, names: [&str; 2]| {
            let is_number = text.parse() == Ok(f64::from(number));
            let is_letter =
                text.starts_with(char::is_alphabetic) && self.alphabet.stone(text.as_bytes()) == Some(Some(color));
            (is_number || is_letter || names.iter().any(|name| text.eq_ignore_ascii_case(name))).then_some(color)
        };
        let [black, white, _] = self.numbers;
        named(Color::Black, black, ["black", "b"]).or(named(Color::White, white, ["white", "w"])).ok_or_else(|| {
            format!("found {} under to_move, expected black, white, B, W, {black} or {white}", excerpt(text.as_bytes()))
        })
    }
}

/// Spreadsheets put one before a value that starts with `+` or `-`.
fn without_apostrophe(text: &[u8]) -> &[u8] {
    if matches!(text, [b'\'', b'+' | b'-', ..]) { &text[1..] } else { text }
}

fn side(name: &str, text: Option<&str>) -> Result<Option<usize>, String> {
    let parse = |text: &str| {
        let side = text.parse::<f64>().ok().filter(|side| side.fract() == 0.0).map(|side| side as usize);
        side.filter(|side| (1..=Size::MAX_SIDE).contains(side))
            .ok_or_else(|| format!("found {} under {name}, expected 1 to {}", excerpt(text.as_bytes()), Size::MAX_SIDE))
    };
    text.map(parse).transpose()
}

fn info_with_komi(text: &str) -> Result<Arc<GameInfo>, String> {
    let mut info = GameInfo::default();
    info.read_komi(text, false);
    let cause = || format!("found {} under komi, expected a number of points", excerpt(text.as_bytes()));
    if info.komi.is_some() { Ok(info.into()) } else { Err(cause()) }
}

fn locate(row: &Row, (offset, cause): Flaw) -> Error {
    let error = Error::data(cause);
    match row.place {
        Some((line, start)) => error.at(line, start.map_or(1, |start| start + offset as u64)),
        None => error,
    }
}
