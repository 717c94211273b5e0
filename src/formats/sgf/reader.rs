//! Finds the records of a file, and numbers their games.

use std::sync::Arc;

use super::draft::{Draft, Note};
use super::parser::parse;
use super::replay::Replay;
use super::syntax::{Landmark, NeedMore, Text};
use crate::batch::{Boards, Collector, GameTag, Origin, Run, Severity};
use crate::board::{Sides, Size};
use crate::error::Error;
use crate::formats::{ChunkBudget, Decoder, Guess};
use crate::settings::{GameDetail, Options, Positions};

/// A record is parsed from memory in one piece.
const MAX_RECORD_BYTES: usize = 32 << 20;
/// The positions that a long game yields before the pipeline gets a turn.
const POSITIONS_A_STEP: usize = 1024;
const CHUNK_BYTES: usize = 128 << 10;
/// The most that working ahead on one chunk may yield: what a chunk of bare 19x19 moves does.
const MAX_BYTES_AHEAD: usize = CHUNK_BYTES * 18;

/// A game replayed ahead, whose number is not known yet.
struct Played {
    size: Size,
    tag: GameTag,
    first_move: u64,
    positions: usize,
    warning: Option<Note>,
}

#[derive(Default)]
pub(crate) struct Ahead {
    games: Vec<Played>,
    boards: Boards,
}

pub(crate) struct SgfReader<'a> {
    options: &'a Options,
    file: Arc<str>,
    /// Input that has been fed, and how much of it has been read.
    buffer: Vec<u8>,
    read: usize,
    /// The unread length at which to try again. It doubles, so that a long record costs linear time.
    retry_at: usize,
    complete: bool,
    games: u64,
    record: Draft,
    /// The replay of `record`, while it has positions left.
    replay: Option<Replay>,
    warned_of_stray_move: bool,
    scratch: Boards,
    stopped: bool,
}

impl<'a> SgfReader<'a> {
    pub fn new(options: &'a Options, file: Arc<str>) -> Self {
        let (buffer, record, scratch) = Default::default();
        SgfReader {
            options,
            file,
            buffer,
            read: 0,
            retry_at: 1,
            complete: false,
            games: 0,
            record,
            replay: None,
            warned_of_stray_move: false,
            scratch,
            stopped: false,
        }
    }

    fn unread(&self) -> usize {
        self.buffer.len() - self.read
    }

    fn read_record(&mut self, out: &mut Collector) {
        let within_limit = self.unread() <= MAX_RECORD_BYTES;
        let text = Text {
            bytes: &self.buffer[self.read..][..self.unread().min(MAX_RECORD_BYTES)],
            complete: self.complete && within_limit,
        };
        let len = match text.next_landmark(0) {
            Landmark::Record(0) => parse(text, 0, self.options.switches.games >= GameDetail::Info, &mut self.record)
                .inspect(|_| self.begin_game(out)),
            Landmark::None(0) => Err(NeedMore),
            Landmark::Record(len) | Landmark::None(len) => Ok(len),
            Landmark::StrayMove(at) => {
                if !std::mem::replace(&mut self.warned_of_stray_move, true) {
                    let message =
                        format!("moves stand outside any record after {} games; they are not played", self.games);
                    out.fault(Error::data(message).in_file(&self.file), Severity::Warning, 0);
                }
                Ok(at + 1)
            }
        };
        match len {
            Ok(len) => (self.read, self.retry_at) = (self.read + len, 1),
            Err(NeedMore) if within_limit => self.retry_at = (2 * self.unread()).min(MAX_RECORD_BYTES) + 1,
            Err(NeedMore) => {
                let message = format!(
                    "the record is over {} MiB long or never closes; the rest of the file is not read",
                    MAX_RECORD_BYTES >> 20
                );
                self.games += 1;
                self.report(Note { at_move: None, message }, Severity::Skipped, out);
                self.stopped = true;
            }
        }
    }

    fn begin_game(&mut self, out: &mut Collector) {
        (self.games, self.warned_of_stray_move) = (self.games + 1, false);
        match self.record.fault.take() {
            Some(note) => {
                self.report(Note { message: note.message + "; the game is skipped", ..note }, Severity::Skipped, out)
            }
            None => self.replay = Some(Replay::new(&self.record, self.options)),
        }
    }

    fn replay_some(&mut self, out: &mut Collector) {
        let Some(replay) = &mut self.replay else { return };
        let first_move = replay.next_move(&self.record);
        self.scratch.clear();
        replay.advance(&mut self.record, POSITIONS_A_STEP, &mut self.scratch);
        let is_done = replay.is_done();
        out.push(Run {
            first_move,
            ..Run::new(&self.origin(self.record.size(), tag(&self.record, self.options)), &self.scratch)
        });
        if is_done {
            self.replay = None;
            self.record.warning.take().into_iter().for_each(|note| self.report(note, Severity::Warning, out));
        }
    }

    fn origin(&self, size: Size, tag: GameTag) -> Origin {
        Origin { game: Some(GameTag { number: self.games, ..tag }), ..Origin::new(&self.file, size, Sides::Colors) }
    }

    fn report(&self, note: Note, severity: Severity, out: &mut Collector) {
        out.fault(Error::data(note.message).in_game(self.games, note.at_move).in_file(&self.file), severity, 0);
    }
}

/// The tag of a game that has no number yet.
fn tag(record: &Draft, options: &Options) -> GameTag {
    GameTag {
        number: 0,
        info: record.info.clone(),
        record: (options.switches.games == GameDetail::Record).then(|| record.to_record().into()),
    }
}

/// Where a record probably begins: at a tree that follows a line or a tree and starts as a root does.
fn guess_start(text: Text) -> Option<usize> {
    memchr::memchr_iter(b'(', text.bytes).find(|&at| {
        let is_root = |name: &[u8]| name.len() > 1 && !matches!(name, b"AB" | b"AW" | b"AE");
        (at == 0 || matches!(text.bytes[at - 1], b'\n' | b'\r' | b')')) && text.first_property(at).is_some_and(is_root)
    })
}

impl<'a> Decoder for SgfReader<'a> {
    type Hint = &'a Options;
    type Ahead = Ahead;

    fn feed(&mut self, bytes: &[u8], _: &mut Collector) {
        self.buffer.drain(..std::mem::take(&mut self.read));
        self.buffer.extend_from_slice(bytes);
    }

    fn finish(&mut self, out: &mut Collector) {
        (self.complete, self.retry_at) = (true, 1);
        let rest = Text { bytes: &self.buffer[self.read..], complete: true };
        if self.games == 0 && !matches!(rest.next_landmark(0), Landmark::Record(_)) {
            out.fault(Error::data("found no game record, expected `(;`").in_file(&self.file), Severity::Skipped, 0);
        }
    }

    fn has_backlog(&self) -> bool {
        self.replay.is_some() || self.unread() >= self.retry_at
    }

    fn drain_backlog(&mut self, out: &mut Collector) {
        if self.replay.is_none() {
            self.read_record(out);
        }
        self.replay_some(out);
    }

    fn prepare_for_guess(&mut self) {
        // Trying early would make a record of many chunks cost quadratic time.
        if self.unread() < 4 * CHUNK_BYTES {
            self.retry_at = 1;
        }
    }

    fn stopped(&self) -> bool {
        self.stopped
    }

    fn chunk_budget(&self) -> Option<ChunkBudget> {
        let expands = self.options.settings.positions == Positions::All && self.options.switches.planes;
        let chunk_bytes = if expands { CHUNK_BYTES } else { 8 * CHUNK_BYTES };
        Some(ChunkBudget { chunk_bytes, weight: MAX_BYTES_AHEAD })
    }

    fn hint(&self) -> Option<&'a Options> {
        Some(self.options)
    }

    fn look_ahead(options: &&Options, _offset: u64, chunk: &[u8]) -> Option<Guess<Ahead>> {
        let text = Text { bytes: chunk, complete: false };
        let start = guess_start(text)?;
        let (mut ahead, mut record, mut end) = (Ahead::default(), Draft::default(), start);
        if options.switches.planes && options.settings.positions == Positions::All {
            ahead.boards = Boards::with_capacity(chunk.len() / ";B[aa]".len(), Size::STANDARD, true);
        }
        let game_bytes = size_of::<Played>() + if options.switches.games >= GameDetail::Info { 512 } else { 0 };
        let bytes =
            |ahead: &Ahead| ahead.boards.planes.len() + 5 * ahead.boards.counts.len() + ahead.games.len() * game_bytes;
        // Whatever is out of the ordinary is left to the reader itself.
        while let Landmark::Record(at) = text.next_landmark(end)
            && let Ok(next) = parse(text, at, options.switches.games >= GameDetail::Info, &mut record)
            && record.fault.is_none()
            && bytes(&ahead) + record.moves as usize * record.size().board_bytes() < MAX_BYTES_AHEAD
        {
            let (mut replay, before) = (Replay::new(&record, options), ahead.boards.counts.len());
            let first_move = replay.next_move(&record);
            replay.advance(&mut record, usize::MAX, &mut ahead.boards);
            let positions = ahead.boards.counts.len() - before;
            ahead.games.push(Played {
                size: record.size(),
                tag: tag(&record, options),
                first_move,
                positions,
                warning: record.warning.take(),
            });
            end = next;
        }
        (end > start).then(|| Guess { range: start..end, heap_bytes: bytes(&ahead), ahead })
    }

    fn accept(&mut self, ahead: Ahead, _len: usize, out: &mut Collector) -> bool {
        if self.unread() > 0 {
            return false;
        }
        let any_origin = self.origin(Size::STANDARD, GameTag::default());
        let mut rest = Run::new(&any_origin, &ahead.boards);
        for Played { size, tag, first_move, positions, warning } in ahead.games {
            (self.games, self.warned_of_stray_move) = (self.games + 1, false);
            out.push(Run { origin: &self.origin(size, tag), first_move, ..rest.split_off_front(positions, size) });
            warning.into_iter().for_each(|note| self.report(note, Severity::Warning, out));
        }
        true
    }
}
