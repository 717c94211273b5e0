//! Cuts a dump into lines, learns the layout of its boards, and hands regular stretches to a kernel.

use std::sync::Arc;

use super::alphabet::Alphabet;
use super::grammar::{Checkpoint, Grammar};
use super::signed;
use crate::batch::{Boards, Collector};
use crate::board::Size;
use crate::formats::{Decoder, Guess, MAX_BOARDS_AHEAD, distance_to_record};
use crate::kernels::{Layout, PIECE_BYTES, SignedLayout, SignedRows};
use crate::settings::ReadSettings;

const MAX_LINE_BYTES: usize = 1 << 20;
/// Boards padded beyond this are read line by line.
const MAX_LAYOUT_BYTES: usize = 1 << 14;

/// A layout, and the number of lines that one board takes in it.
pub(crate) struct Pattern {
    layout: Layout,
    lines: u64,
}

/// How the boards ahead are likely to be written.
#[derive(Clone)]
pub(crate) enum Hint {
    /// All are equally long. `anchor` is the offset of one of them.
    Regular { pattern: Arc<Pattern>, anchor: u64 },
    /// Rows of `1`, `-1` and `0`, with their [`Alphabet::signs`].
    Signed(SignedLayout, [usize; 2]),
}

pub(crate) enum Ahead {
    Regular(Arc<Pattern>, Boards),
    Signed(SignedLayout, SignedRows),
}

/// Reads a dump.
pub(crate) struct TextReader<'a> {
    settings: &'a ReadSettings,
    grammar: Grammar<'a>,
    /// The bytes fed so far.
    offset: u64,
    /// The number of the line being read.
    line: u64,
    /// The start of that line, if it began in an earlier piece.
    partial: Vec<u8>,
    /// The last byte was a CR, so an LF now belongs to the same line end.
    after_cr: bool,
    hint: Option<Hint>,
    /// The alphabet's signs, if a kernel may read them, and the offset from which that is worth another try.
    signs: Option<[usize; 2]>,
    signed_from: u64,
    /// Boards read line by line since a kernel last read any.
    misses: u64,
    scratch: Boards,
    /// Whether the file ends where the input does.
    ends_file: bool,
}

impl<'a> TextReader<'a> {
    pub fn new(settings: &'a ReadSettings, file: Arc<str>, alphabet: Arc<Alphabet>) -> Self {
        TextReader {
            signs: alphabet.signs().filter(|_| !settings.kernel.is_scalar()),
            signed_from: 0,
            settings,
            grammar: Grammar::new(settings, file, alphabet),
            offset: 0,
            line: 1,
            partial: Vec::new(),
            after_cr: false,
            hint: None,
            misses: 0,
            scratch: Boards::default(),
            ends_file: true,
        }
    }

    /// Makes this a reader for a range of its file, which starts at a checkpoint or at the file's start.
    pub fn resume(self, at: Option<&Checkpoint>, ends_file: bool) -> Self {
        let mut reader = TextReader { ends_file, ..self };
        if let Some(at) = at {
            reader.grammar.restore(at);
            (reader.line, reader.after_cr) = (at.line, at.after_cr);
        }
        reader
    }

    /// Returns the reader's state, if a board begins here.
    pub fn checkpoint(&self) -> Option<Checkpoint> {
        self.grammar.checkpoint(self.line, self.after_cr).filter(|_| self.partial.is_empty())
    }

    /// If a board of `pattern` may begin here, returns how many may follow.
    fn room_for(&self, pattern: &Pattern) -> Option<u64> {
        let (size, remaining) = self.grammar.expected()?;
        let splits_crlf = self.after_cr && pattern.layout.template()[0] == b'\n';
        (self.partial.is_empty() && size == pattern.layout.size() && !splits_crlf).then_some(remaining)
    }

    fn take_regular(&mut self, pattern: &Pattern, boards: &Boards, out: &mut Collector) {
        self.grammar.take_boards(boards, out);
        self.line += pattern.lines * boards.counts.len() as u64;
        self.after_cr = pattern.layout.template().ends_with(b"\r");
        self.misses = 0;
    }

    /// Reads boards of the known layout from the start of `bytes`, and returns their length.
    fn read_regular(&mut self, bytes: &[u8], offset: u64, out: &mut Collector) -> usize {
        let Some(Hint::Regular { pattern, .. }) = self.hint.clone() else { return 0 };
        let Some(room) = self.room_for(&pattern) else { return 0 };
        let stride = pattern.layout.stride();
        let whole = room.min((bytes.len() / stride) as u64) as usize;
        let mut boards = std::mem::take(&mut self.scratch);
        boards.clear();
        self.settings.kernel.scan_text(
            &pattern.layout,
            &bytes[..whole * stride],
            self.settings.needs.planes,
            &mut boards,
        );
        let len = boards.counts.len() * stride;
        if len > 0 {
            self.take_regular(&pattern, &boards, out);
            self.hint = Some(Hint::Regular { pattern, anchor: offset });
        }
        self.scratch = boards;
        len
    }

    /// Reads rows of `1`, `-1` and `0` from the start of `bytes`, and returns their length.
    fn read_signed(&mut self, bytes: &[u8], offset: u64, out: &mut Collector) -> usize {
        let is_due = offset >= self.signed_from && self.partial.is_empty();
        let Some(signs) = self.signs.filter(|_| is_due) else { return 0 };
        let Some((shape, ..)) = self.grammar.expected_rows() else { return 0 };
        let layout = SignedLayout::of(bytes, shape.width());
        let rows = signed::scan(self.settings, layout, signs, bytes);
        self.signed_from = offset + bytes.len().min(rows.len + PIECE_BYTES) as u64;
        if rows.len == 0 || !self.take_signed(layout, &rows, out) {
            return 0;
        }
        self.hint = Some(Hint::Signed(layout, signs));
        rows.len
    }

    fn take_signed(&mut self, layout: SignedLayout, rows: &SignedRows, out: &mut Collector) -> bool {
        let fits = self.partial.is_empty() && signed::take(self.settings, (layout, rows), &mut self.grammar, out);
        if fits {
            (self.line, self.after_cr) = (self.line + rows.lines, false);
        }
        fits
    }

    /// Takes `text`, one whole board of plain rows, as the pattern for those after it.
    fn learn(&mut self, text: &[u8], size: Size, lines: u64, end: u64) {
        // If no two boards have the same layout, learning one is wasted work, so it is tried less and less often.
        self.misses += 1;
        let due = self.misses.is_power_of_two() || self.misses.is_multiple_of(64);
        let joins_line_ends = text.starts_with(b"\n") && text.ends_with(b"\r");
        if due
            && !joins_line_ends
            && text.len() <= MAX_LAYOUT_BYTES
            && !self.settings.kernel.is_scalar()
            && let Some(layout) = self.grammar.alphabet.layout(text, size)
        {
            self.hint = Some(Hint::Regular { pattern: Arc::new(Pattern { layout, lines }), anchor: end });
        }
    }

    /// Reads to the end of the line at the start of `bytes`. Returns the length, and whether the
    /// line was whole and plain.
    fn read_line(&mut self, bytes: &[u8], out: &mut Collector) -> (usize, bool) {
        let end = memchr::memchr2(b'\n', b'\r', bytes);
        let text = &bytes[..end.unwrap_or(bytes.len())];
        self.after_cr = false;
        if self.partial.len() + text.len() > MAX_LINE_BYTES {
            let message = format!("found a line of over {MAX_LINE_BYTES} bytes, expected a row or a header");
            self.grammar.refuse_line(self.line, message, out);
            return (bytes.len(), false);
        }
        let Some(end) = end else {
            self.partial.extend_from_slice(text);
            return (bytes.len(), false);
        };
        let plain = if self.partial.is_empty() {
            self.grammar.push(text, self.line, out)
        } else {
            self.partial.extend_from_slice(text);
            self.grammar.push(&self.partial, self.line, out);
            self.partial.clear();
            false
        };
        self.line += 1;
        if bytes[end..].starts_with(b"\r\n") {
            return (end + 2, plain);
        }
        // A CR that ends the piece may be half of a line end, and so no part of a pattern.
        self.after_cr = &bytes[end..] == b"\r";
        (end + 1, plain && !self.after_cr)
    }
}

impl<'a> Decoder for TextReader<'a> {
    type Hint = (&'a ReadSettings, Hint);
    type Ahead = Ahead;

    fn feed(&mut self, bytes: &[u8], out: &mut Collector) {
        let mut at = 0;
        // The offset, line and size of a board whose lines have all been plain so far.
        let mut board_start = None;
        while at < bytes.len() && !self.stopped() {
            if self.after_cr && bytes[at] == b'\n' {
                self.after_cr = false;
                at += 1;
                continue;
            }
            if let len @ 1.. = self.read_signed(&bytes[at..], self.offset + at as u64, out) {
                (at, board_start) = (at + len, None);
                continue;
            }
            if board_start.is_none() && self.grammar.expected().is_some() {
                at += self.read_regular(&bytes[at..], self.offset + at as u64, out);
                board_start = self.grammar.expected().map(|(size, _)| (at, self.line, size));
                if at == bytes.len() || self.after_cr && bytes[at] == b'\n' {
                    board_start = None;
                    continue;
                }
            }
            let boards_before = self.grammar.boards();
            let (len, plain) = self.read_line(&bytes[at..], out);
            at += len;
            if !plain {
                board_start = None;
            } else if self.grammar.boards() > boards_before
                && let Some((start, line, size)) = board_start.take()
            {
                self.learn(&bytes[start..at], size, self.line - line, self.offset + at as u64);
            }
        }
        self.offset += bytes.len() as u64;
    }

    fn finish(&mut self, out: &mut Collector) {
        if !self.ends_file {
            return self.grammar.pause(self.line, self.partial.is_empty(), out);
        }
        self.grammar.push(&self.partial, self.line, out);
        let column = String::from_utf8_lossy(&self.partial).chars().count() as u64 + 1;
        self.grammar.finish(self.line, column, out);
    }

    fn stopped(&self) -> bool {
        self.grammar.stopped()
    }

    fn hint(&self) -> Option<Self::Hint> {
        Some((self.settings, self.hint.clone()?))
    }

    fn look_ahead((settings, hint): &Self::Hint, offset: u64, chunk: &[u8]) -> Option<Guess<Ahead>> {
        let (start, len, heap_bytes, ahead) = match *hint {
            Hint::Regular { ref pattern, anchor } => {
                let (layout, planes) = (&pattern.layout, settings.needs.planes);
                let start = distance_to_record(offset, anchor, layout.stride());
                let whole = (chunk.len().checked_sub(start)? / layout.stride()).min(MAX_BOARDS_AHEAD);
                let mut boards = Boards::with_capacity(whole, layout.size(), planes);
                settings.kernel.scan_text(layout, &chunk[start..][..whole * layout.stride()], planes, &mut boards);
                let len = boards.counts.len() * layout.stride();
                (start, len, boards.heap_bytes(), Ahead::Regular(pattern.clone(), boards))
            }
            Hint::Signed(layout, signs) => {
                let start = memchr::memchr(b'\n', chunk)? + 1;
                let rows = signed::scan(settings, layout, signs, &chunk[start..]);
                (start, rows.len, 2 * rows.bits[0].capacity(), Ahead::Signed(layout, rows))
            }
        };
        (len > 0).then_some(Guess { range: start..start + len, heap_bytes, ahead })
    }

    fn accept(&mut self, ahead: Ahead, len: usize, out: &mut Collector) -> bool {
        let fits = match ahead {
            Ahead::Regular(pattern, boards) => {
                let fits = self.room_for(&pattern).is_some_and(|room| room >= boards.counts.len() as u64);
                if fits {
                    self.take_regular(&pattern, &boards, out);
                    self.hint = Some(Hint::Regular { pattern, anchor: self.offset });
                }
                fits
            }
            Ahead::Signed(layout, rows) => self.take_signed(layout, &rows, out),
        };
        self.offset += if fits { len as u64 } else { 0 };
        fits
    }
}
