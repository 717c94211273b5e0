//! Turns lines into boards: titles, headers, rows, and the faults among them.

mod openings;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::alphabet::Alphabet;
use super::context::{self, Following, LOOKAHEAD};
use super::line::{BOM, CTRL_Z, Line};
use super::row::Row;
use crate::batch::{Boards, Collector, Origin, Run, Severity};
use crate::board::planes::{PlaneBuilder, TEXT_PLANE_WORDS};
use crate::board::{Counts, Sides, Size};
use crate::error::{Error, excerpt, message, plural};
use crate::settings::ReadSettings;

/// A header with more boards than this is ignored when the cases after an error are numbered.
const MAX_LOST_CASES: u64 = 1 << 32;
const IN_DOUBT: &str = "a lost or extra row shifts every later board, so earlier cases are in doubt";

type Held = Line<Vec<u8>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Header {
    pub boards: u64,
    line: u64,
}

/// The state of a reader at the start of a board, from which another reader can resume.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    pub line: u64,
    /// The number of boards so far in the file, and in its current dump.
    pub boards: u64,
    pub seen: u64,
    pub side: usize,
    pub header: Option<Header>,
    pub numbered: bool,
    pub after_cr: bool,
    /// Whether each line is a whole board.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flat: bool,
}

/// The size of a dump's boards, and how they are cut into lines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shape {
    pub size: Size,
    /// Whether each line is a whole board. It then counts as the board's only row.
    is_flat: bool,
}

impl Shape {
    const STANDARD: Shape = Shape { size: Size::STANDARD, is_flat: false };

    /// Returns the shape whose lines have this many cells. Where a line could be a row, it is one.
    pub fn of_width(width: usize) -> Option<Shape> {
        let is_flat = Size::for_text(width).is_err();
        let side = if is_flat { Some(width.isqrt()).filter(|side| side * side == width)? } else { width };
        Some(Shape { size: Size::for_text(side).ok()?, is_flat })
    }

    /// The cells of a line.
    pub fn width(self) -> usize {
        if self.is_flat { self.size.points() } else { self.size.width() }
    }

    /// The lines of a board.
    pub fn height(self) -> usize {
        if self.is_flat { 1 } else { self.size.height() }
    }
}

/// One run of boards, under a header or without one.
#[derive(Clone, Copy)]
struct Dump {
    header: Option<Header>,
    shape: Shape,
    seen: u64,
    /// The first row could have been a header of the same width.
    starts_with_digits: bool,
}

impl Dump {
    fn remaining(&self) -> u64 {
        self.header.map_or(u64::MAX, |header| header.boards - self.seen)
    }
}

/// The board being read.
struct Partial {
    rows: usize,
    counts: Counts,
    planes: [PlaneBuilder<TEXT_PLANE_WORDS>; 2],
    damaged: bool,
}

impl Partial {
    const EMPTY: Partial =
        Partial { rows: 0, counts: Counts { black: 0, white: 0 }, planes: [PlaneBuilder::EMPTY; 2], damaged: false };
}

pub(super) struct Grammar<'a> {
    settings: &'a ReadSettings,
    file: Arc<str>,
    pub alphabet: Arc<Alphabet>,
    /// The dump being read, or the last one if it is complete.
    dump: Option<Dump>,
    board: Partial,
    /// The boards of the file so far, damaged ones too.
    boards: u64,
    /// Lines that cannot be classified until more lines have been read.
    queue: Following,
    /// The first of the title lines since the last dump, and their number.
    titles: Option<(Held, usize)>,
    /// Whether the last line had a line number.
    numbered: bool,
    /// Whether the last good row had one.
    rows_numbered: bool,
    finished: Boards,
    stopped: bool,
}

impl<'a> Grammar<'a> {
    pub fn new(settings: &'a ReadSettings, file: Arc<str>, alphabet: Arc<Alphabet>) -> Self {
        Grammar {
            settings,
            file,
            alphabet,
            dump: None,
            board: Partial::EMPTY,
            boards: 0,
            queue: Following::new(),
            titles: None,
            numbered: false,
            rows_numbered: false,
            finished: Boards::default(),
            stopped: false,
        }
    }

    pub fn checkpoint(&self, line: u64, after_cr: bool) -> Option<Checkpoint> {
        let Dump { header, shape, seen, .. } = self.expected().and(self.dump)?;
        Some(Checkpoint {
            line,
            boards: self.boards,
            seen,
            side: shape.size.width(),
            header,
            numbered: self.numbered,
            after_cr,
            flat: shape.is_flat,
        })
    }

    pub fn restore(&mut self, at: &Checkpoint) {
        self.dump = Size::square(at.side).map(|size| Dump {
            header: at.header,
            shape: Shape { size, is_flat: at.flat },
            seen: at.seen,
            starts_with_digits: false,
        });
        (self.boards, self.numbered, self.rows_numbered) = (at.boards, at.numbered, at.numbered);
    }

    /// Ends an input that stops in the middle of its file. That must be between two boards.
    pub fn pause(&mut self, line: u64, at_line_start: bool, out: &mut Collector) {
        self.drain(0, out);
        if !self.stopped && (self.board.rows > 0 || !at_line_start) {
            self.stop(
                Error::data("the split ends in the middle of a board").at(line, 1).on_board(self.boards + 1),
                out,
            );
        }
    }

    pub fn stopped(&self) -> bool {
        self.stopped
    }

    pub fn boards(&self) -> u64 {
        self.boards
    }

    /// If a board must begin here, returns its size and how many boards may still follow.
    pub fn expected(&self) -> Option<(Size, u64)> {
        let dump = self.open_dump().filter(|_| self.board.rows == 0 && self.queue.is_empty() && !self.stopped)?;
        Some((dump.shape.size, dump.remaining()))
    }

    /// If a row must come next, returns the dump's shape, the rows of the board so far, and how many may still follow.
    pub fn expected_rows(&self) -> Option<(Shape, usize, u64)> {
        let dump = self.open_dump().filter(|_| self.queue.is_empty() && !self.stopped)?;
        let rows = dump.remaining().saturating_mul(dump.shape.height() as u64) - self.board.rows as u64;
        Some((dump.shape, self.board.rows, rows))
    }

    /// Takes a row that a kernel has read where it was [expected](Self::expected_rows).
    pub fn take_row(&mut self, shape: Shape, row: &Row, out: &mut Collector) {
        self.add_row(shape, row, out);
        (self.numbered, self.rows_numbered) = (false, false);
    }

    /// Takes boards that a kernel has read where they were [`expected`](Self::expected).
    pub fn take_boards(&mut self, boards: &Boards, out: &mut Collector) {
        let Some(dump) = &mut self.dump else { return };
        out.push(Run::new(&Origin::new(&self.file, dump.shape.size, Sides::Colors), boards));
        dump.seen += boards.counts.len() as u64;
        self.boards += boards.counts.len() as u64;
        (self.numbered, self.rows_numbered) = (false, false);
    }

    /// Takes a line. Returns whether it was blank or a plain row, which is all that a layout can hold.
    pub fn push(&mut self, bytes: &[u8], number: u64, out: &mut Collector) -> bool {
        // Before any row, only a line's own number shows that `2.` is a blank line and not a damaged header.
        let has_own_number = || {
            bytes
                .trim_ascii()
                .strip_prefix(itoa::Buffer::new().format(number).as_bytes())
                .is_some_and(|rest| rest.len() <= 1)
        };
        let line = Line::new(bytes, number, self.numbered || self.dump.is_none() && has_own_number(), &self.alphabet);
        if line.body().is_empty() {
            return !line.is_numbered();
        }
        self.numbered = line.is_numbered();
        if self.queue.is_empty() && self.try_row(&line, out) {
            return !line.is_numbered();
        }
        self.queue.push_back(line.to_owned());
        self.drain(LOOKAHEAD, out);
        false
    }

    /// Refuses a line that is too long to hold.
    pub fn refuse_line(&mut self, number: u64, message: String, out: &mut Collector) {
        self.drain(0, out);
        if !self.stopped {
            self.stop(Error::data(message).at(number, 1).on_board(self.boards + 1), out);
        }
    }

    /// Ends the input at this line and column.
    pub fn finish(&mut self, line: u64, column: u64, out: &mut Collector) {
        self.drain(0, out);
        if self.stopped {
            return;
        }
        let error = match (self.dump, &self.titles) {
            (None, None) => Error::data("found an empty file, expected boards").at(1, 1),
            (None, Some((title, _))) => error_at(
                title,
                format!(
                    "found {} and no boards, expected a number of boards or a row of {}",
                    excerpt(title.body()),
                    self.alphabet.expected().replace(" or ", " and ")
                ),
            ),
            (Some(_), Some((title, _))) => self.stray(title),
            (Some(dump), None) => match self.unfinished(dump, "the end of the file") {
                Some(error) => error.at(line, column),
                None => return,
            },
        };
        self.stop(error, out);
    }

    fn open_dump(&self) -> Option<Dump> {
        self.dump.filter(|dump| dump.remaining() > 0)
    }

    /// Classifies queued lines while more than `keep` are queued, or while the first is clearly a row.
    fn drain(&mut self, keep: usize, out: &mut Collector) {
        while !self.stopped
            && let Some(line) = self.queue.pop_front()
        {
            if line.body().is_empty() || self.try_row(&line, out) {
                continue;
            }
            if self.queue.len() < keep {
                self.queue.push_front(line);
                return;
            }
            match self.open_dump() {
                Some(dump) => self.classify_in_dump(dump, line, out),
                None => self.classify_between_dumps(line, out),
            }
        }
    }

    fn try_row(&mut self, line: &Line<impl AsRef<[u8]>>, out: &mut Collector) -> bool {
        let Some(dump) = self.open_dump() else { return false };
        let mut row = Row::default();
        if !row.read(line.body(), &self.alphabet) || row.width != dump.shape.width() {
            return false;
        }
        self.rows_numbered = line.is_numbered();
        self.add_row(dump.shape, &row, out);
        true
    }

    fn add_row(&mut self, shape: Shape, row: &Row, out: &mut Collector) {
        let (board, size) = (&mut self.board, shape.size);
        for (index, &[black, white]) in row.words().iter().enumerate() {
            let point = board.rows * size.width() + 64 * index;
            board.counts.black += black.count_ones() as u16;
            board.counts.white += white.count_ones() as u16;
            board.planes[0].put(point, black);
            board.planes[1].put(point, white);
        }
        board.rows += 1;
        if board.rows < shape.height() {
            return;
        }
        if !board.damaged {
            self.finished.clear();
            self.finished.counts.push(board.counts);
            if self.settings.needs.planes {
                board.planes.iter().for_each(|plane| plane.append_to(size, &mut self.finished.planes));
            }
            out.push(Run::new(&Origin::new(&self.file, size, Sides::Colors), &self.finished));
        }
        *board = Partial::EMPTY;
        self.boards += 1;
        if let Some(dump) = &mut self.dump {
            dump.seen += 1;
        }
    }

    /// Classifies a line that is not a row although a row is expected.
    fn classify_in_dump(&mut self, dump: Dump, line: Held, out: &mut Collector) {
        let width = dump.shape.width();
        let may_end = self.board.rows == 0 && dump.header.is_none();
        if let Some([row, rest]) = self.split_joined_files(dump, &line) {
            self.queue.push_front(rest);
            self.queue.push_front(row);
        } else if line.body()[0] == CTRL_Z && (may_end || self.queue.is_empty()) {
            self.skip_ctrl_z(&line);
        } else if self.starts_dump(&line, width) {
            match self.unfinished(dump, &format!("the start of another dump, {},", excerpt(line.body()))) {
                Some(error) => self.stop(error.at(line.number, line.column(line.start())), out),
                None => {
                    self.dump = Some(Dump { header: Some(Header { boards: dump.seen, line: line.number }), ..dump });
                    self.classify_between_dumps(line, out);
                }
            }
        } else {
            self.damaged_row(dump, &line, out);
        }
    }

    /// Whether a line in the midst of rows of `width` is a header or its title.
    fn starts_dump(&self, line: &Held, width: usize) -> bool {
        let body = line.body();
        // After rows, digits of nearly a row's width count as a row, and so does any `0`. Otherwise a file that
        // is cut off there would look like one that ends with an empty dump.
        let nearly_row = line.looks_like_row() && body.len().abs_diff(width) <= 1;
        let next_width = context::next_width(&self.queue);
        let is_header = next_width.is_some() && body[0] != b'0' && context::is_header(line, next_width, &self.queue);
        is_header && !nearly_row
            || !line.has_shape_of_row(width) && line.row().is_none() && context::is_title_of_dump(line, &self.queue)
    }

    /// Splits the last row of a file that has no final newline from what `cat` put after it.
    fn split_joined_files(&self, dump: Dump, line: &Held) -> Option<[Held; 2]> {
        let (width, body) = (dump.shape.width(), line.body());
        let mark = (1..body.len()).find(|&at| body[at] == CTRL_Z || body[at..].starts_with(BOM));
        let after_cells = || {
            let mut ends = (0..body.len()).filter(|&at| self.alphabet.is_cell(body[at])).map(|at| at + 1);
            ends.nth(width - 1).filter(|&at| at < body.len())
        };
        let [row, rest] = line.split_at(line.start() + mark.or_else(after_cells)?);
        let ends_board = self.board.rows + 1 == dump.shape.height();
        let joined = if mark.is_some() {
            ends_board || self.queue.is_empty()
        } else {
            ends_board && dump.remaining() == 1 && self.starts_dump(&rest, width)
        };
        (joined && row.row()?.width == width).then_some([row, rest])
    }

    fn skip_ctrl_z(&mut self, line: &Held) {
        let marks = line.body().iter().take_while(|&&byte| byte == CTRL_Z).count();
        let [_, rest] = line.split_at(line.start() + marks);
        self.queue.push_front(rest);
    }

    fn damaged_row(&mut self, dump: Dump, line: &Held, out: &mut Collector) {
        let width = dump.shape.width();
        let among_numbered = self.rows_numbered || self.queue.front().is_some_and(Line::is_numbered);
        let mut flaw = line.flaw(width, among_numbered);
        // Half a row may be part of a broken line, and one and a half may be two rows run together.
        let one_row = self.is_in_foreign_rows(line, width)
            || line.looks_like_row() && 2 * line.rough_width().abs_diff(width) < width;
        if !one_row && self.settings.keeps_going() {
            let consequence = "; where later boards begin is not certain, so the rest of the file is not read";
            flaw.message = message![flaw.message, consequence];
        }
        let error = Error::data(flaw.message).at(line.number, line.column(flaw.offset)).on_board(self.boards + 1);
        if !one_row || !self.settings.keeps_going() {
            self.board.rows += 1;
            return self.stop(error, out);
        }
        if !self.board.damaged {
            out.fault(error.in_file(&self.file), Severity::Damage, 1);
        }
        self.board.damaged = true;
        self.add_row(dump.shape, &Row::default(), out);
    }

    /// Returns the error for a dump that ends at `found`, unless it is complete.
    fn unfinished(&self, dump: Dump, found: &str) -> Option<Error> {
        let mut message = if self.board.rows > 0 {
            let (rows, height) = (plural(self.board.rows as u64, "row"), dump.shape.height());
            format!("cut off: found {found} after {rows}, expected {height} rows")
        } else {
            let Header { boards, line } = dump.header.filter(|header| header.boards > dump.seen)?;
            format!(
                "found {found} after {}, expected {boards} as the header on line {line} says",
                plural(dump.seen, "board")
            )
        };
        if dump.seen > 0 {
            message = format!("{message}; {IN_DOUBT}");
        }
        if dump.starts_with_digits && self.board.rows == 1 {
            message += "; if the first line is a header as wide as the rows, put a 0 before it";
        }
        Some(Error::data(message).on_board(self.boards + 1))
    }

    fn stop(&mut self, error: Error, out: &mut Collector) {
        // In a broken board the header is the best guess at how many cases the file would have had.
        let declared = self.open_dump().map(|dump| dump.remaining()).filter(|&boards| boards < MAX_LOST_CASES);
        let lost = if self.board.rows > 0 { declared.unwrap_or(1) - u64::from(self.board.damaged) } else { 0 };
        out.fault(error.in_file(&self.file), Severity::Damage, lost);
        self.stopped = true;
    }
}

fn error_at(line: &Held, message: String) -> Error {
    Error::data(message).at(line.number, line.column(line.start()))
}
