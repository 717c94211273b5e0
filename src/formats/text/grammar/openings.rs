//! Reads the lines between dumps: titles and the header. It also finds the size of the next dump's boards.

use super::{Dump, Grammar, Header, Held, IN_DOUBT, Shape, error_at};
use crate::batch::Collector;
use crate::error::{Error, excerpt, message, plural};
use crate::formats::text::context;
use crate::formats::text::line::{CTRL_Z, symbols_advice};
use crate::formats::text::sniff::is_foreign_board;

const MAX_TITLE_LINES: usize = 1000;

impl Grammar<'_> {
    /// Classifies a line before the first dump or after a complete one.
    pub(super) fn classify_between_dumps(&mut self, line: Held, out: &mut Collector) {
        if line.body()[0] == CTRL_Z {
            return self.skip_ctrl_z(&line);
        }
        let next_width = context::next_width(&self.queue);
        let forced = self.settings.side.map(|side| next_width.filter(|&width| width == side * side).unwrap_or(side));
        if next_width.is_some_and(|width| line.names_columns(width)) && self.dump.is_none() {
            return;
        }
        // No title has half the cells of a whole board, or half a row's numbers.
        let is_half_a_row =
            |width: usize| (width > 25 || self.alphabet.has_words()) && 2 * self.alphabet.cells(line.body()) > width;
        let is_row = line.looks_like_row()
            || next_width.is_some_and(|width| self.is_in_foreign_rows(&line, width) || is_half_a_row(width));
        let result = if context::is_header(&line, forced.or(next_width), &self.queue) {
            self.open_with_header(&line)
        } else if next_width.is_some() && !is_row && context::is_damaged_header(&line) {
            Err(error_at(
                &line,
                format!("found {}, expected the number of boards in digits alone", excerpt(&line.bytes)),
            ))
        } else if is_row {
            self.open_without_header(line)
        } else {
            self.add_title(line)
        };
        if let Err(error) = result {
            self.stop(error, out);
        }
    }

    /// Whether `line` is a row in other characters, such as dots, at the top of a board.
    pub(super) fn is_in_foreign_rows(&self, line: &Held, width: usize) -> bool {
        line.has_shape_of_row(width) && !line.body().iter().all(|byte| b"-=_*~".contains(byte))
    }

    fn open_with_header(&mut self, line: &Held) -> Result<(), Error> {
        let boards = str::from_utf8(line.body()).ok().and_then(|digits| digits.parse().ok()).ok_or_else(|| {
            error_at(line, format!("found the header {}, expected a number of boards below 2^64", excerpt(line.body())))
        })?;
        let shape = if boards == 0 { Shape::STANDARD } else { self.find_shape()? };
        self.dump = Some(Dump {
            header: Some(Header { boards, line: line.number }),
            shape,
            seen: 0,
            starts_with_digits: false,
        });
        self.titles = None;
        Ok(())
    }

    fn open_without_header(&mut self, line: Held) -> Result<(), Error> {
        if let Some(dump) = self.dump {
            return Err(match (&self.titles, dump.header) {
                (None, Some(Header { boards, line: header })) => {
                    let doubt = if boards == 0 { String::new() } else { format!("; {IN_DOUBT}") };
                    let message = format!(
                        "found another row, expected the end of the dump: the header on line {header} says {}{doubt}",
                        plural(boards, "board")
                    );
                    error_at(&line, message).on_board(self.boards + 1)
                }
                (titles, _) => self.stray(titles.as_ref().map_or(&line, |(title, _)| title)),
            });
        }
        let starts_with_digits = line.body().iter().all(u8::is_ascii_digit);
        self.queue.push_front(line);
        let shape = self.find_shape()?;
        // A badly damaged first row looks like a title, and would otherwise be dropped without an error.
        if let Some((title, _)) = self.titles.take().filter(|(title, _)| self.is_in_foreign_rows(title, shape.width()))
        {
            let flaw = title.flaw(shape.width(), false);
            return Err(Error::data(flaw.message).at(title.number, title.column(flaw.offset)).on_board(1));
        }
        self.dump = Some(Dump { header: None, shape, seen: 0, starts_with_digits });
        Ok(())
    }

    /// Returns the shape of the boards that start at the first queued line.
    fn find_shape(&self) -> Result<Shape, Error> {
        let (width, first) = (context::usual_width(&self.queue), self.queue.front());
        let rough_width = first.map_or(0, Held::rough_width);
        if let Some(size) = self.settings.text_size() {
            let nearly = width.unwrap_or(rough_width).abs_diff(size.points()) <= 2;
            return Ok(Shape { size, is_flat: nearly });
        }
        let Some((width, first)) = width.zip(first) else {
            return Ok(Shape::of_width(rough_width).unwrap_or(Shape::STANDARD));
        };
        Shape::of_width(width).ok_or_else(|| {
            let or_flat = if width > 25 { ", or one square board a line" } else { "" };
            let message = format!("found rows of {}, expected 5 to 25{or_flat}", plural(width as u64, "cell"));
            error_at(first, message).on_board(self.boards + 1)
        })
    }

    fn add_title(&mut self, line: Held) -> Result<(), Error> {
        if let Some(offset) = line.bytes.iter().position(|&byte| byte == 0) {
            let error = Error::data(format!(
                "found {}, expected text: the input is in no known format",
                crate::error::character(&[0])
            ));
            return Err(error.at(line.number, line.column(offset)));
        }
        if is_foreign_board(std::iter::once(&line).chain(&self.queue).map(|line| &line.bytes[..])) {
            let (found, expected) = (excerpt(&line.bytes), self.alphabet.expected().replace(" or ", " and "));
            let message =
                message![format!("found a board that starts {found}, expected rows of {expected}"), symbols_advice()];
            let offset = line.bytes.iter().position(|&byte| !self.alphabet.is_cell(byte)).unwrap_or(0);
            return Err(Error::data(message).at(line.number, line.column(offset)).on_board(self.boards + 1));
        }
        let (first, count) = self.titles.get_or_insert((line, 0));
        *count += 1;
        if *count > MAX_TITLE_LINES {
            let found = excerpt(first.body());
            return Err(error_at(
                first,
                format!(
                    "found {found} and over {MAX_TITLE_LINES} more lines of text, expected a number of boards or a row"
                ),
            ));
        }
        Ok(())
    }

    /// Returns the error for text that follows a dump and does not lead to a header.
    pub(super) fn stray(&self, line: &Held) -> Error {
        let message =
            format!("found {} after the last board, expected the end of the file or a header", excerpt(line.body()));
        error_at(line, message).on_board(self.boards + 1)
    }
}
