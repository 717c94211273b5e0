//! Finds the records of a file, numbers their games and replays them.

use std::sync::Arc;

use super::format::RecordFormat;
use crate::batch::{Boards, Collector, GameTag, Origin, Run, Severity};
use crate::board::{Sides, Size};
use crate::error::{Error, Topic, plural};
use crate::formats::draft::{Draft, NeedMore, Playback, Replay, Scanned};
use crate::formats::{ChunkBudget, Decoder, Guess};
use crate::record::Warning;
use crate::settings::{GameDetail, ReadSettings};

/// A record is parsed from memory in one piece.
pub(crate) const MAX_RECORD_BYTES: usize = 32 << 20;
const CHUNK_BYTES: usize = 128 << 10;
/// The most that working ahead on one chunk may yield. A chunk of bare 19x19 moves yields this much.
const MAX_BYTES_AHEAD: usize = CHUNK_BYTES * 18;

/// A game that was replayed ahead, whose number is not known yet.
struct Played {
    size: Size,
    tag: GameTag,
    first_move: u64,
    positions: usize,
    is_wanted: bool,
    warnings: Vec<Warning>,
}

#[derive(Default)]
pub(crate) struct Ahead {
    games: Vec<Played>,
    boards: Boards,
}

pub(crate) struct RecordReader<'a> {
    format: RecordFormat,
    settings: &'a ReadSettings,
    file: Arc<str>,
    /// Input that has been fed, and how much of it has been read.
    buffer: Vec<u8>,
    read: usize,
    /// The unread length at which to try again. It doubles, so that a long record costs linear time.
    retry_at: usize,
    complete: bool,
    games: u64,
    draft: Draft,
    /// The replay of `draft`, while it has positions left.
    playback: Option<Playback>,
    warned_of_stray_move: bool,
    is_in_array: bool,
    scratch: Boards,
    stopped: bool,
}

fn wants_info(settings: &ReadSettings) -> bool {
    settings.needs.games >= GameDetail::Info
}

impl<'a> RecordReader<'a> {
    pub fn new(format: RecordFormat, settings: &'a ReadSettings, file: Arc<str>) -> Self {
        RecordReader {
            format,
            settings,
            file,
            buffer: Vec::new(),
            read: 0,
            retry_at: 1,
            complete: false,
            games: 0,
            draft: Draft::new(settings.needs.sources),
            playback: None,
            warned_of_stray_move: false,
            is_in_array: false,
            scratch: Boards::default(),
            stopped: false,
        }
    }

    fn unread(&self) -> usize {
        self.buffer.len() - self.read
    }

    fn read_record(&mut self, out: &mut Collector) {
        let within_limit = self.unread() <= MAX_RECORD_BYTES;
        let bytes = &self.buffer[self.read..][..self.unread().min(MAX_RECORD_BYTES)];
        let len =
            match self.format.scan(bytes, self.complete && within_limit, wants_info(self.settings), &mut self.draft) {
                Ok(Scanned::Game(len)) => {
                    self.begin_game("the game is skipped", out);
                    len
                }
                Ok(Scanned::StrayMoves(len)) => {
                    if !std::mem::replace(&mut self.warned_of_stray_move, true) {
                        let message =
                            format!("moves stand outside any record after {} games; they are not played", self.games);
                        out.fault(
                            Error::data(message).about(Topic::StrayMoves).in_file(&self.file),
                            Severity::Warning,
                            0,
                        );
                    }
                    len
                }
                Ok(Scanned::Other(len)) => len,
                Ok(Scanned::Bracket { opens }) => {
                    self.is_in_array = opens;
                    1
                }
                Err(NeedMore) if within_limit => return self.retry_at = (2 * self.unread()).min(MAX_RECORD_BYTES) + 1,
                Err(NeedMore) => {
                    self.draft.clear();
                    self.draft
                        .fail(None, format!("the record is over {} MiB long or never closes", MAX_RECORD_BYTES >> 20));
                    self.begin_game("the rest of the file is not read", out);
                    return self.stopped = true;
                }
            };
        (self.read, self.retry_at) = (self.read + len, 1);
    }

    /// Starts the replay of the draft, or reports its fault with the `consequence`.
    fn begin_game(&mut self, consequence: &str, out: &mut Collector) {
        (self.games, self.warned_of_stray_move) = (self.games + 1, false);
        self.playback = Playback::start(&self.draft, &self.file, self.games, self.settings, out);
        if let Some(fault) = &self.draft.fault {
            out.fault(fault.to_error(&self.file, self.games).with_note(consequence), Severity::Skipped, 0);
        }
    }

    /// Whether the file has ended without a game or within an array, and that is still to be reported.
    fn ends_badly(&self) -> bool {
        self.complete && (self.games == 0 || self.is_in_array) && !self.stopped
    }
}

impl<'a> Decoder for RecordReader<'a> {
    type Hint = (RecordFormat, Arc<str>, &'a ReadSettings);
    type Ahead = Ahead;

    fn feed(&mut self, bytes: &[u8], _: &mut Collector) {
        self.buffer.drain(..std::mem::take(&mut self.read));
        self.buffer.extend_from_slice(bytes);
    }

    fn finish(&mut self, _: &mut Collector) {
        (self.complete, self.retry_at) = (true, 1);
    }

    fn has_backlog(&self) -> bool {
        self.playback.is_some() || self.unread() >= self.retry_at || self.ends_badly()
    }

    fn drain_backlog(&mut self, out: &mut Collector) {
        if self.playback.is_none() && self.unread() >= self.retry_at {
            self.read_record(out);
        } else if self.playback.is_none() && self.ends_badly() {
            let message = match self.is_in_array {
                true => format!("the array of games is cut off after {}", plural(self.games, "game")),
                false => format!("found no game record, expected {}", self.format.opening()),
            };
            out.fault(Error::data(message).in_file(&self.file), Severity::Skipped, 0);
            self.stopped = true;
        }
        self.playback.take_if(|playback| playback.step(&mut self.draft, &mut self.scratch, self.settings, out));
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
        let expands = self.settings.positions.are_many() && self.settings.needs.planes;
        let chunk_bytes = if expands { CHUNK_BYTES } else { 8 * CHUNK_BYTES };
        Some(ChunkBudget { chunk_bytes, weight: MAX_BYTES_AHEAD })
    }

    fn hint(&self) -> Option<Self::Hint> {
        Some((self.format, self.file.clone(), self.settings))
    }

    fn look_ahead(&(format, ref file, settings): &Self::Hint, _offset: u64, chunk: &[u8]) -> Option<Guess<Ahead>> {
        let start = format.guess_start(chunk)?;
        // The parsers borrow strings from their input, and a mapped chunk can change after a check for UTF-8.
        let chunk = chunk.to_vec();
        let (mut ahead, mut draft, mut at, mut end) =
            (Ahead::default(), Draft::new(settings.needs.sources), start, start);
        if settings.needs.planes && settings.positions.are_many() {
            ahead.boards = Boards::with_capacity(chunk.len() / ";B[aa]".len(), Size::STANDARD, true);
        }
        let (game_bytes, mut heap_bytes) = (size_of::<Played>() + if wants_info(settings) { 512 } else { 0 }, 0);
        // Whatever is out of the ordinary is left to the reader itself.
        loop {
            match format.scan(&chunk[at..], false, wants_info(settings), &mut draft) {
                Ok(Scanned::Other(len @ 1..)) => at += len,
                Ok(Scanned::Game(len))
                    if draft.fault.is_none()
                        && draft.book.is_none()
                        && heap_bytes + draft.moves as usize * draft.size().board_bytes() < MAX_BYTES_AHEAD =>
                {
                    let (size, mut tag, mut is_wanted) = (draft.size(), draft.tag(0, settings.needs), true);
                    if settings.game_test.is_some() || settings.search.is_some() {
                        let mut game = Origin { game: Some(tag), ..Origin::new(file, size, Sides::Colors) };
                        is_wanted = settings.chooses(&mut game, &draft.steps);
                        tag = game.game.unwrap_or_default();
                    }
                    let (first_move, positions) =
                        (settings.positions.of_game(draft.moves).start, draft.boards(settings));
                    if is_wanted {
                        Replay::new(&draft, settings).advance(&mut draft, usize::MAX, &mut ahead.boards);
                    }
                    let board_bytes = 5 + if settings.needs.planes { size.board_bytes() } else { 0 };
                    let step_bytes = tag.record.as_ref().map_or(0, |record| size_of_val(&*record.steps));
                    heap_bytes += game_bytes + step_bytes + positions * board_bytes;
                    let warnings = draft.take_warnings(settings);
                    ahead.games.push(Played { size, tag, first_move, positions, is_wanted, warnings });
                    at += len;
                    end = at;
                }
                _ => break,
            }
        }
        (end > start).then_some(Guess { range: start..end, heap_bytes, ahead })
    }

    fn accept(&mut self, ahead: Ahead, _len: usize, out: &mut Collector) -> bool {
        if self.unread() > 0 {
            return false;
        }
        let any_origin = Origin::new(&self.file, Size::STANDARD, Sides::Colors);
        let mut rest = Run::new(&any_origin, &ahead.boards);
        for Played { size, tag, first_move, positions, is_wanted, warnings } in ahead.games {
            (self.games, self.warned_of_stray_move) = (self.games + 1, false);
            let origin = Origin { game: Some(GameTag { number: self.games, ..tag }), size, ..any_origin.clone() };
            if self.settings.needs.games == GameDetail::EveryRecord {
                out.announce(&origin);
            }
            if !is_wanted {
                out.pass(&self.file, positions);
                continue;
            }
            out.push(Run { origin: &origin, first_move, ..rest.split_off_front(positions, size) });
            warnings.iter().for_each(|note| out.fault(note.to_error(&self.file, self.games), Severity::Warning, 0));
        }
        true
    }
}
