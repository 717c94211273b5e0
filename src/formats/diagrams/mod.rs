//! Boards drawn for people: with coordinates around them, or in the form of Sensei's Library.

mod coordinates;
pub(super) mod senseis;

use std::io::BufRead;
use std::sync::Arc;

use super::lines::Lines;
use super::text::alphabet::Stone;
use crate::batch::{Boards, Collector, Origin, Run, Severity};
use crate::board::{Sides, Size};
use crate::error::{Error, Result};
use crate::settings::ReadSettings;

/// Why a line is wrong, and the offset in it.
type Flaw = (usize, String);

/// A board whose lines have all been read.
struct Diagram {
    size: Size,
    cells: Vec<Stone>,
    sides: Sides,
}

/// The parser of one kind of diagram. It is given each line that is not blank.
trait Parser {
    /// Returns a board that has ended with this line or before it. After a flaw, the rest of its board is passed over.
    fn push(&mut self, line: &[u8]) -> (Option<Diagram>, Option<Flaw>);

    /// Returns the last board, or why it is not whole.
    fn finish(&mut self) -> Option<Result<Diagram, String>>;
}

/// Returns the share of the lines of `head` that belong to diagrams, or `None` if no diagram starts there.
pub(crate) fn share(head: &[u8]) -> Option<f32> {
    let lines = head.split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii);
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
    let starts = |pair: &[&[u8]]| coordinates::starts(pair[0], pair[1]) || senseis::starts(pair[0], pair[1]);
    let is_drawn = |line: &&&[u8]| coordinates::is_drawn(line) || line.starts_with(senseis::PREFIX);
    lines.windows(2).any(starts).then(|| lines.iter().filter(is_drawn).count() as f32 / lines.len() as f32)
}

/// Whether the diagrams in `head` illustrate the findings of our engines, on boards that are stored elsewhere.
pub(crate) fn is_report(head: &[u8]) -> bool {
    head.starts_with(b"Case #") && memchr::memmem::find(head, b" to move, komi ").is_some()
}

/// Reads the diagrams of a text, and passes over the words between them.
pub(crate) struct DiagramReader<'a, R> {
    settings: &'a ReadSettings,
    file: Arc<str>,
    lines: Lines<R>,
    parsers: (coordinates::Coordinates, senseis::Senseis),
    boards: u64,
}

impl<'a, R: BufRead> DiagramReader<'a, R> {
    pub fn new(settings: &'a ReadSettings, file: Arc<str>, input: R) -> Self {
        DiagramReader { settings, file, lines: Lines::new(input), parsers: Default::default(), boards: 0 }
    }

    /// Reads some lines. Returns whether there may be more.
    pub fn read_some(&mut self, out: &mut Collector) -> Result<bool> {
        const LINES_A_STEP: usize = 1 << 14;
        for _ in 0..LINES_A_STEP {
            if !self.lines.advance()? {
                for last in [self.parsers.0.finish(), self.parsers.1.finish()].into_iter().flatten() {
                    self.deliver(last.map_err(|cause| (0, cause)), out);
                }
                return if self.boards > 0 { Ok(false) } else { Err(Error::data("found no whole diagram").at(1, 1)) };
            }
            let (line, indent) = self.lines.content();
            if line.is_empty() {
                continue;
            }
            let outcomes = [self.parsers.0.push(line), self.parsers.1.push(line)];
            for (diagram, flaw) in outcomes {
                let flaw = flaw.map(|(offset, cause)| (indent + offset, cause));
                if !diagram.map(Ok).into_iter().chain(flaw.map(Err)).all(|board| self.deliver(board, out)) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// Returns whether to go on.
    fn deliver(&mut self, board: Result<Diagram, Flaw>, out: &mut Collector) -> bool {
        self.boards += 1;
        match board {
            Ok(Diagram { size, cells, sides }) => {
                let mut boards = Boards::default();
                boards.push_cells(&cells, self.settings.needs.planes);
                out.push(Run::new(&Origin::new(&self.file, size, sides), &boards));
                true
            }
            Err((offset, cause)) => {
                let error = Error::data(cause).at(self.lines.number, self.lines.column(offset));
                out.fault(error.on_board(self.boards).in_file(&self.file), Severity::Damage, 1);
                self.settings.keeps_going()
            }
        }
    }
}
