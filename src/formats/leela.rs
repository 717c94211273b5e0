//! Leela Zero's training chunks: 19 lines of text a position.

use std::sync::Arc;

use super::{Decoder, Guess};
use crate::batch::{Boards, Collector, Origin, Run, Severity};
use crate::board::planes::{self, PlaneBuilder, TEXT_PLANE_WORDS};
use crate::board::{Color, Sides, Size};
use crate::error::{Error, character, excerpt};
use crate::settings::ReadSettings;

const PLANES: usize = 16;
const LINES: usize = PLANES + 3;
/// Leela Zero is built for one odd side, and a plane then ends in a single bit.
const SIDES: [usize; 11] = [19, 9, 13, 5, 7, 11, 15, 17, 21, 23, 25];
const MAX_PLANE_CHARS: usize = 25 * 25 / 4 + 1;
/// Judge text has rows of up to this many ones and zeros, which look like the planes of small boards.
const MAX_JUDGE_ROW: usize = 25;
const MAX_LINE_BYTES: usize = 1 << 16;

/// A hex digit stands for four points, and the last character for one.
fn plane_chars(size: Size) -> usize {
    size.points() / 4 + 1
}

/// Returns the size of the boards if `head` begins with planes, of which some may be damaged.
pub(crate) fn chunk_size(head: &[u8]) -> Option<Size> {
    let lines = head[..head.len().min(4096)].split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::trim_ascii);
    let lines: Vec<_> = lines.filter(|line| !line.is_empty()).take(PLANES + 2).collect();
    let (planes, rest) = lines.split_at(lines.len().min(PLANES));
    let has_probabilities = matches!(rest, [b"0" | b"1", line] if bytecount::count(line, b' ') >= MAX_JUDGE_ROW);
    SIDES.into_iter().filter_map(Size::square).find(|&size| {
        let is_plane = |line: &&&[u8]| line.len() == plane_chars(size) && line.iter().all(u8::is_ascii_hexdigit);
        let sound = planes.iter().filter(is_plane).count();
        sound > 0 && 2 * sound >= planes.len() && (has_probabilities || plane_chars(size) > MAX_JUDGE_ROW)
    })
}

/// Returns the offset of the first word of `line` that has a character which no number has.
fn find_non_number(line: &[u8]) -> Option<usize> {
    let is_numeric = |byte: &u8| byte.is_ascii_digit() | matches!(byte, b' ' | b'.' | b'e' | b'E' | b'-' | b'+');
    if line.iter().fold(true, |all, byte| all & is_numeric(byte)) {
        return None;
    }
    // Some versions of Leela Zero write NaN, and the stones of such a position are still right.
    let is_number = |word: &&[u8]| word.iter().all(is_numeric) || matches!(word.trim_ascii(), b"nan" | b"-nan");
    let numbers: usize = line.split_inclusive(|&byte| byte == b' ').take_while(is_number).map(<[u8]>::len).sum();
    (numbers < line.len()).then_some(numbers)
}

/// What is wrong with a line, at which column, and whether it is still certain to be one line of its kind.
type Flaw = (usize, String, bool);

pub(crate) struct LeelaReader<'a> {
    settings: &'a ReadSettings,
    origin: Origin,
    partial: Vec<u8>,
    after_cr: bool,
    line: u64,
    /// The lines read of this position, and the positions before it.
    lines_read: usize,
    positions: u64,
    /// The mover's and the opponent's stones.
    stones: [[u8; MAX_PLANE_CHARS]; 2],
    mover: Color,
    damaged: bool,
    scratch: Boards,
    stopped: bool,
}

impl<'a> LeelaReader<'a> {
    pub fn new(settings: &'a ReadSettings, file: Arc<str>, size: Size) -> Self {
        LeelaReader {
            settings,
            origin: Origin::new(&file, size, Sides::Colors),
            partial: Vec::new(),
            after_cr: false,
            line: 1,
            lines_read: 0,
            positions: 0,
            stones: [[0; MAX_PLANE_CHARS]; 2],
            mover: Color::Black,
            damaged: false,
            scratch: Boards::default(),
            stopped: false,
        }
    }

    fn take_line(&mut self, line: &[u8], out: &mut Collector) {
        let line = line.trim_ascii();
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
        let (chars, moves) = (plane_chars(self.origin.size), self.origin.size.points() + 1);
        match (self.lines_read, line) {
            (0..PLANES, plane) => {
                if plane.len() != chars {
                    return Err(wrong(&format!("a plane of {chars} characters"), false));
                }
                if !plane.iter().fold(true, |valid, byte| valid & byte.is_ascii_hexdigit()) || plane[chars - 1] > b'1' {
                    let at = plane.iter().position(|byte| !byte.is_ascii_hexdigit()).unwrap_or(chars - 1);
                    let expected = if at == chars - 1 { "0 or 1" } else { "a hex digit" };
                    return Err((at + 1, format!("found {}, expected {expected}", character(&plane[at..])), true));
                }
                if self.lines_read.is_multiple_of(PLANES / 2) {
                    self.stones[self.lines_read / (PLANES / 2)][..chars].copy_from_slice(plane);
                }
            }
            (PLANES, b"0") => self.mover = Color::Black,
            (PLANES, b"1") => self.mover = Color::White,
            (PLANES, _) => return Err(wrong("the side to move, 0 or 1", line.len() == 1)),
            // Some engines write 0 for a draw.
            (18, b"1" | b"-1" | b"0") => {}
            (18, _) => return Err(wrong("the winner, 1 or -1", line.len() <= 2)),
            _ if bytecount::count(line, b' ') != moves - 1 => {
                return Err(wrong(&format!("{moves} move probabilities"), false));
            }
            _ => {
                if let Some(at) = find_non_number(line) {
                    return Err((at + 1, format!("found {}, expected a move probability", excerpt(&line[at..])), true));
                }
            }
        }
        Ok(())
    }

    fn emit(&mut self, out: &mut Collector) {
        let (size, width) = (self.origin.size, self.origin.size.width());
        self.scratch.clear();
        for side in [self.mover as usize, self.mover.opposite() as usize] {
            let (mut stored, mut plane) = ([0u8; MAX_PLANE_CHARS / 2 + 9], PlaneBuilder::<TEXT_PLANE_WORDS>::EMPTY);
            for (index, &digit) in self.stones[side][..plane_chars(size)].iter().enumerate() {
                let value = (digit & 15) + 9 * (digit >> 6);
                let first_point_low = if index + 1 == plane_chars(size) { value } else { value.reverse_bits() >> 4 };
                stored[index / 2] |= first_point_low << (index % 2 * 4);
            }
            // The first row is the bottom one.
            (0..width).for_each(|row| plane.put(width * row, planes::row(&stored, width, width - 1 - row)));
            plane.append_to(size, &mut self.scratch.planes);
        }
        if !self.settings.kernel.count_planes(size, &self.scratch.planes, &mut self.scratch.counts) {
            return self.fault(1, planes::flaw(size, &self.scratch.planes).unwrap_or_default(), true, out);
        }
        if self.settings.needs.planes {
            self.scratch.to_move.push(Some(self.mover));
        } else {
            self.scratch.planes.clear();
        }
        out.push(Run::new(&self.origin, &self.scratch));
    }

    fn fault(&mut self, column: usize, message: String, in_step: bool, out: &mut Collector) {
        self.stopped = !in_step || !self.settings.keeps_going();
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
    // Chunks come gzipped, and decompression takes most of the time, so nothing is read ahead.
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
