//! Reads a `.games` file in order, and says which games damage has cost.

use std::sync::Arc;

use super::block::{Block, CONTRADICTION};
use super::header::{HEADER_BYTES, Header, Progress, UNIT_BYTES};
use super::playing::{BlockPlayer, sums_positions};
use crate::batch::{Collector, Severity};
use crate::error::Error;
use crate::formats::{ChunkBudget, Decoder, Guess, distance_to_record};
use crate::settings::{GameDetail, ReadSettings};

/// Blocks that were read ahead.
pub(crate) struct Ahead {
    before: Progress,
    after: Progress,
    boards: Collector,
}

pub(crate) struct GamesReader<'a> {
    settings: &'a ReadSettings,
    file: Arc<str>,
    /// Input that has been fed, how much of it has been read, and how much more the next step needs.
    buffer: Vec<u8>,
    read: usize,
    needed: usize,
    /// The offset in the file of the first unread byte.
    offset: u64,
    /// What the good blocks so far hold.
    progress: Progress,
    player: BlockPlayer,
    /// Whether the unread bytes start with a checked block, which `player` is in.
    in_block: bool,
    /// The offset of the first bad block since the last good one, and what is wrong with it.
    damage: Option<(u64, String)>,
    /// Whether the input has ended, whether the file ends with it, and whether its last block has been read.
    complete: bool,
    ends_file: bool,
    has_read_last: bool,
    stopped: bool,
}

impl<'a> GamesReader<'a> {
    pub fn new(settings: &'a ReadSettings, file: Arc<str>) -> Self {
        GamesReader::resume(settings, file, Progress::default(), true)
    }

    /// Returns a reader for a range of a file that starts with the block that has `before` before it.
    pub fn resume(settings: &'a ReadSettings, file: Arc<str>, before: Progress, ends_file: bool) -> Self {
        GamesReader {
            settings,
            file,
            buffer: Vec::new(),
            read: 0,
            needed: 1,
            offset: before.units * UNIT_BYTES as u64,
            progress: before,
            player: BlockPlayer::default(),
            in_block: false,
            damage: None,
            complete: false,
            ends_file,
            has_read_last: false,
            stopped: false,
        }
    }

    fn unread(&self) -> &[u8] {
        &self.buffer[self.read..]
    }

    fn consume(&mut self, len: usize) {
        let len = len.min(self.unread().len());
        (self.read, self.offset, self.needed, self.in_block) = (self.read + len, self.offset + len as u64, 1, false);
    }

    /// Checks the next block, or waits for more of it, or passes it as damaged.
    fn open_block(&mut self, out: &mut Collector) {
        if self.has_read_last {
            return self.refuse_extra_bytes(out);
        }
        let bytes = self.unread();
        let len = if bytes.len() < HEADER_BYTES {
            HEADER_BYTES
        } else {
            Header::parse(bytes).map_or(UNIT_BYTES, |header| header.len)
        };
        if bytes.len() < len && !self.complete {
            return self.needed = len;
        }
        let before = Block::parse(bytes).and_then(|block| {
            let before = block.header.before;
            let is_in_order =
                before.can_follow(self.progress) && (before.units > self.progress.units || before == self.progress);
            is_in_order.then_some(before).ok_or_else(|| "the block is out of order".into())
        });
        match before {
            Ok(before) => {
                if before != self.progress {
                    self.damage.get_or_insert((self.offset, "blocks are missing before this one".into()));
                }
                self.report_damage(Some(before), out);
                (self.progress, self.in_block) = (before, true);
            }
            Err(cause) => self.pass_damaged_block(len, cause, out),
        }
    }

    fn play_block(&mut self, out: &mut Collector) {
        let Some(block) = Block::reopen(&self.buffer[self.read..]) else { return self.in_block = false };
        let (header, mut outcome) = (block.header, Some(false));
        while outcome == Some(false) && !out.is_full() {
            outcome = self.player.step(&block, &self.file, self.settings, out);
        }
        if outcome.is_none() {
            self.damage = Some((self.offset, CONTRADICTION.into()));
            self.report_damage(None, out);
        }
        if outcome != Some(false) {
            (self.progress, self.has_read_last) = (header.after(), header.last);
            self.consume(header.len);
        }
    }

    fn pass_damaged_block(&mut self, len: usize, cause: String, out: &mut Collector) {
        self.damage.get_or_insert((self.offset, cause));
        self.consume(len);
        // Only the next good block tells how many case numbers were lost, which matters only to a run that goes on.
        if !self.settings.keeps_going() {
            self.report_damage(None, out);
        }
    }

    /// Reports the bad blocks since the last good one. `next` is what lies before the good block that follows them.
    fn report_damage(&mut self, next: Option<Progress>, out: &mut Collector) {
        let Some((offset, cause)) = self.damage.take() else { return };
        let (first, positions) = (self.progress.games + 1, self.settings.positions);
        let games = match next {
            Some(next) if next.games >= first => format!("games {first} to {}", next.games),
            _ => format!("games from {first}"),
        };
        let lost = next.and_then(|next| Some(next.boards(positions)? - self.progress.boards(positions)?));
        self.fail(format!("block at byte {offset} ({games}): {cause}"), lost.unwrap_or(0), out);
    }

    fn refuse_extra_bytes(&mut self, out: &mut Collector) {
        let advice = ".games files are joined with `stonecount convert`, not `cat`";
        self.fail(format!("found more data at byte {}, after the last block; {advice}", self.offset), 0, out);
        self.stopped = true;
    }

    fn check_end(&mut self, out: &mut Collector) {
        if self.has_read_last && !self.ends_file {
            self.refuse_extra_bytes(out);
        } else if !self.has_read_last && self.ends_file {
            self.damage.get_or_insert((self.offset, "the file is cut off before this block".into()));
        }
        self.report_damage(None, out);
        self.stopped = true;
    }

    fn fail(&mut self, message: String, lost: u64, out: &mut Collector) {
        out.fault(Error::data(message).in_file(&self.file), Severity::Damage, lost);
        self.stopped = !self.settings.keeps_going();
    }
}

fn keeps_all_planes(settings: &ReadSettings) -> bool {
    settings.needs.planes && settings.positions.are_many()
}

/// The weight is about what the boards of a chunk of 19x19 games take.
fn chunk_budget(settings: &ReadSettings) -> ChunkBudget {
    match settings.needs.games {
        _ if keeps_all_planes(settings) => ChunkBudget { chunk_bytes: UNIT_BYTES, weight: 5 << 19 },
        _ if sums_positions(settings) && !settings.needs.totals_by_game => {
            ChunkBudget { chunk_bytes: 32 * UNIT_BYTES, weight: 1 << 20 }
        }
        GameDetail::Number => ChunkBudget { chunk_bytes: 8 * UNIT_BYTES, weight: 1 << 20 },
        _ => ChunkBudget { chunk_bytes: 4 * UNIT_BYTES, weight: 3 << 19 },
    }
}

impl<'a> Decoder for GamesReader<'a> {
    type Hint = (Arc<str>, &'a ReadSettings);
    type Ahead = Ahead;

    fn feed(&mut self, bytes: &[u8], _: &mut Collector) {
        self.buffer.drain(..std::mem::take(&mut self.read));
        self.buffer.extend_from_slice(bytes);
    }

    fn finish(&mut self, _: &mut Collector) {
        self.complete = true;
    }

    fn has_backlog(&self) -> bool {
        self.complete || self.in_block || self.unread().len() >= self.needed
    }

    fn drain_backlog(&mut self, out: &mut Collector) {
        if self.in_block {
            self.play_block(out);
        } else if self.unread().is_empty() {
            self.check_end(out);
        } else {
            self.open_block(out);
        }
    }

    fn chunk_budget(&self) -> Option<ChunkBudget> {
        Some(chunk_budget(self.settings))
    }

    fn stopped(&self) -> bool {
        self.stopped
    }

    fn hint(&self) -> Option<Self::Hint> {
        Some((self.file.clone(), self.settings))
    }

    fn look_ahead((file, settings): &Self::Hint, offset: u64, chunk: &[u8]) -> Option<Guess<Ahead>> {
        let (start, room) = (distance_to_record(offset, 0, UNIT_BYTES), 2 * chunk_budget(settings).weight);
        let before = Header::parse(chunk.get(start..)?).ok()?.before;
        let (mut ahead, mut player) =
            (Ahead { before, after: before, boards: Collector::default() }, BlockPlayer::default());
        let mut end = start;
        // Whatever is out of the ordinary is left to the reader itself.
        while let Ok(block) = Block::parse(&chunk[end..])
            && block.header.before == ahead.after
            && !block.header.last
        {
            let planes = if keeps_all_planes(settings) { block.plane_bytes() } else { 0 };
            if ahead.boards.heap_bytes() + planes + 5 * block.header.moves + 256 * block.header.entries > room {
                break;
            }
            while !player.step(&block, file, settings, &mut ahead.boards)? {}
            (ahead.after, end) = (block.header.after(), end + block.header.len);
        }
        (end > start).then(|| Guess { range: start..end, heap_bytes: ahead.boards.heap_bytes(), ahead })
    }

    fn accept(&mut self, ahead: Ahead, len: usize, out: &mut Collector) -> bool {
        let fits =
            self.unread().is_empty() && self.damage.is_none() && !self.has_read_last && ahead.before == self.progress;
        if fits {
            out.append(ahead.boards);
            (self.progress, self.offset) = (ahead.after, self.offset + len as u64);
        }
        fits
    }
}
