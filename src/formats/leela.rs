//! Leela Zero's training chunks: 19 lines of text a position.

use std::sync::Arc;

use super::{Decoder, Guess};
use crate::batch::{Boards, Collector, Origin, Run, Severity};
use crate::board::planes::{self, PlaneBuilder};
use crate::board::{Color, Sides, Size};
use crate::error::{Error, character, excerpt};
use crate::settings::Options;

const PLANES: usize = 16;
const LINES: usize = PLANES + 3;
/// 90 hex digits, and a bit for the last point.
const PLANE_CHARS: usize = 91;
const MOVES: usize = 362;
const MAX_LINE_BYTES: usize = 1 << 16;

fn without_mark(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}

/// Whether `head` begins with planes, of which one or two may be damaged.
pub(crate) fn is_chunk(head: &[u8]) -> bool {
    let lines = head[..head.len().min(2048)]
        .split(|byte| matches!(byte, b'\n' | b'\r'))
        .map(without_mark)
        .filter(|line| !line.is_empty());
    let is_plane = |line: &[u8]| line.len() == PLANE_CHARS && line.iter().all(u8::is_ascii_hexdigit);
    let (lines, planes) =
        lines.take(PLANES).fold((0, 0), |(lines, planes), line| (lines + 1, planes + usize::from(is_plane(line))));
    planes > 0 && 2 * planes >= lines
}

/// What is wrong with a line, at which column, and whether it is still certain to be one line of its kind.
type Flaw = (usize, String, bool);

pub(crate) struct LeelaReader<'a> {
    options: &'a Options,
    origin: Origin,
    partial: Vec<u8>,
    after_cr: bool,
    line: u64,
    /// The lines read of this position, and the positions before it.
    lines_read: usize,
    positions: u64,
    /// The mover's and the opponent's stones.
    stones: [[u8; PLANE_CHARS]; 2],
    mover: Color,
    damaged: bool,
    scratch: Boards,
    stopped: bool,
}

impl<'a> LeelaReader<'a> {
    pub fn new(options: &'a Options, file: Arc<str>) -> Self {
        LeelaReader {
            options,
            origin: Origin::new(&file, Size::STANDARD, Sides::Colors),
            partial: Vec::new(),
            after_cr: false,
            line: 1,
            lines_read: 0,
            positions: 0,
            stones: [[0; PLANE_CHARS]; 2],
            mover: Color::Black,
            damaged: false,
            scratch: Boards::default(),
            stopped: false,
        }
    }

    fn take_line(&mut self, line: &[u8], out: &mut Collector) {
        let line = without_mark(line);
        if line.is_empty() || line == b"\x1a" {
            return;
        }
        if let Err((column, message, in_step)) = self.check_line(line) {
            self.fault(column, message, in_step, out);
        }
        self.lines_read += 1;
        if self.lines_read == LINES {
            if !self.damaged {
                self.emit(out);
            }
            (self.lines_read, self.positions, self.damaged) = (0, self.positions + 1, false);
        }
    }

    fn check_line(&mut self, line: &[u8]) -> Result<(), Flaw> {
        let wrong = |expected: &str, in_step| (1, format!("found {}, expected {expected}", excerpt(line)), in_step);
        match (self.lines_read, line) {
            (0..PLANES, _) => {
                let plane: &[u8; PLANE_CHARS] =
                    line.try_into().map_err(|_| wrong("a plane of 91 characters", false))?;
                if !plane.iter().fold(true, |valid, byte| valid & byte.is_ascii_hexdigit())
                    || plane[PLANE_CHARS - 1] > b'1'
                {
                    let at = plane.iter().position(|byte| !byte.is_ascii_hexdigit()).unwrap_or(PLANE_CHARS - 1);
                    let expected = if at == PLANE_CHARS - 1 { "0 or 1" } else { "a hex digit" };
                    return Err((at + 1, format!("found {}, expected {expected}", character(&plane[at..])), true));
                }
                if self.lines_read.is_multiple_of(PLANES / 2) {
                    self.stones[self.lines_read / (PLANES / 2)] = *plane;
                }
            }
            (PLANES, b"0") => self.mover = Color::Black,
            (PLANES, b"1") => self.mover = Color::White,
            (PLANES, _) => return Err(wrong("the side to move, 0 or 1", line.len() == 1)),
            // Some engines write 0 for a draw.
            (18, b"1" | b"-1" | b"0") => {}
            (18, _) => return Err(wrong("the winner, 1 or -1", line.len() <= 2)),
            _ if bytecount::count(line, b' ') == MOVES - 1 => {}
            _ => return Err(wrong("362 move probabilities", false)),
        }
        Ok(())
    }

    fn emit(&mut self, out: &mut Collector) {
        let size = self.origin.size;
        self.scratch.clear();
        for side in [self.mover as usize, self.mover.opposite() as usize] {
            let (mut stored, mut plane) = ([0u8; 56], PlaneBuilder::<7>::EMPTY);
            for (index, &digit) in self.stones[side].iter().enumerate() {
                let value = (digit & 15) + 9 * (digit >> 6);
                let first_point_low = if index == PLANE_CHARS - 1 { value } else { value.reverse_bits() >> 4 };
                stored[index / 2] |= first_point_low << (index % 2 * 4);
            }
            // The first row is the bottom one.
            (0..19).for_each(|row| plane.put(19 * row, planes::row(&stored, 19, 18 - row)));
            plane.append_to(size, &mut self.scratch.planes);
        }
        if !self.options.settings.kernel.count_planes(size, &self.scratch.planes, &mut self.scratch.counts) {
            return self.fault(1, planes::flaw(size, &self.scratch.planes).unwrap_or_default(), true, out);
        }
        if self.options.switches.planes {
            self.scratch.to_move.push(Some(self.mover));
        } else {
            self.scratch.planes.clear();
        }
        out.push(Run::new(&self.origin, &self.scratch));
    }

    fn fault(&mut self, column: usize, message: String, in_step: bool, out: &mut Collector) {
        self.stopped = !in_step || !self.options.settings.keep_going;
        if !self.damaged || self.stopped {
            let error = Error::data(message)
                .at(self.line, column as u64)
                .on_board(self.positions + 1)
                .in_file(&self.origin.file);
            out.fault(error, Severity::Damage, (!self.damaged).into());
        }
        self.damaged = true;
    }
}

impl Decoder for LeelaReader<'_> {
    // Chunks come gzipped, and that is what takes the time.
    type Hint = ();
    type Ahead = ();

    fn feed(&mut self, mut bytes: &[u8], out: &mut Collector) {
        while !self.stopped && !bytes.is_empty() {
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            let mut line = std::mem::take(&mut self.partial);
            line.extend_from_slice(&bytes[..end.unwrap_or(bytes.len())]);
            if line.len() > MAX_LINE_BYTES {
                return self.fault(1, format!("found a line of over {MAX_LINE_BYTES} bytes"), false, out);
            }
            if let Some(end) = end {
                self.take_line(&line, out);
                self.line += u64::from(!(self.after_cr && line.is_empty() && bytes[end] == b'\n'));
                self.after_cr = bytes[end] == b'\r';
                line.clear();
            }
            (self.partial, bytes) = (line, end.map_or(&[][..], |end| &bytes[end + 1..]));
        }
    }

    fn finish(&mut self, out: &mut Collector) {
        let line = std::mem::take(&mut self.partial);
        self.take_line(&line, out);
        if self.lines_read > 0 && !self.stopped {
            self.fault(
                line.len() + 1,
                format!("cut off: found the end of the file after {} lines, expected {LINES}", self.lines_read),
                false,
                out,
            );
        }
    }

    fn stopped(&self) -> bool {
        self.stopped
    }

    fn hint(&self) -> Option<()> {
        None
    }

    fn look_ahead((): &(), _: u64, _: &[u8]) -> Option<Guess<()>> {
        None
    }

    fn accept(&mut self, (): (), _: usize, _: &mut Collector) -> bool {
        false
    }
}
