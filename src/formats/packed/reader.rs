//! Reads a packed file in order, and reports which boards are lost to damage.

use std::sync::Arc;

use super::block::{self, BLOCK_BYTES, Block, Header};
use super::turns::Turn;
use crate::batch::{Boards, Collector, Origin, PointTotals, Run, Severity};
use crate::board::{Sides, Size};
use crate::error::Error;
use crate::formats::{Decoder, Guess, MAX_BOARDS_AHEAD, Records, distance_to_record, push_by_size, tally_size};
use crate::kernels::{Kernel, PointCounter, prefetch};
use crate::record::GameInfo;
use crate::settings::{GameDetail, ReadSettings};

/// Good blocks that follow each other.
#[derive(Default)]
pub(crate) struct BlockRun {
    /// The headers of the first and the last block.
    ends: Option<(Header, Header)>,
    blocks: u64,
    sizes: Vec<(Size, usize)>,
    boards: Boards,
    /// The turns of as many of the first boards as have any, if the run asks for komi.
    turns: Vec<Turn>,
    /// These stand in for the planes if the run needs only their sums.
    point_counters: Vec<PointCounter>,
    point_totals: Vec<PointTotals>,
}

fn keeps_planes(settings: &ReadSettings) -> bool {
    settings.needs.planes && !settings.needs.point_totals_only
}

impl BlockRun {
    fn add(&mut self, block: &Block, settings: &ReadSettings) -> Result<(), String> {
        block.count(settings.kernel, &mut self.boards.counts).map(|()| self.add_counted(block, settings))
    }

    /// Adds a block whose counts have been appended already.
    fn add_counted(&mut self, block: &Block, settings: &ReadSettings) {
        let keeps_planes = keeps_planes(settings);
        for (size, len, planes) in block.open_runs() {
            tally_size(&mut self.sizes, size, len / size.board_bytes());
            if keeps_planes {
                self.boards.planes.extend_from_slice(&planes[..len]);
            } else if settings.needs.planes {
                PointCounter::among(&mut self.point_counters, size).add(settings.kernel, planes, len);
            }
        }
        if block.header.has_turns {
            let before = self.boards.counts.len() - block.header.boards;
            if keeps_planes {
                self.boards.to_move.resize(before, None);
                self.boards.to_move.extend(block.turns().map(Turn::to_move));
            }
            if settings.needs.games >= GameDetail::Info {
                self.turns.resize(before, Turn::UNKNOWN);
                self.turns.extend(block.turns());
            }
        }
        self.ends = Some((self.ends.map_or(block.header, |(first, _)| first), block.header));
        self.blocks += 1;
    }

    fn finish_point_totals(&mut self, kernel: Kernel) {
        self.point_totals.extend(self.point_counters.drain(..).map(|counter| counter.finish(kernel)));
    }

    /// Hands on the boards, in runs of one size and komi.
    fn push(&self, origin: &Origin, out: &mut Collector) {
        let mut rest = Run::new(origin, &self.boards);
        if self.turns.is_empty() {
            return push_by_size(rest, &self.sizes, out);
        }
        let mut komis = self.turns.iter().map(|turn| turn.komi()).chain(std::iter::repeat(None)).peekable();
        for &(size, mut left) in &self.sizes {
            while left > 0 {
                let komi = komis.peek().copied().flatten();
                let len = (0..left).take_while(|_| komis.next_if_eq(&komi).is_some()).count();
                let origin = Origin { size, stated: komi.map(|komi| GameInfo::of_komi(komi).into()), ..origin.clone() };
                out.push(Run { origin: &origin, ..rest.split_off_front(len, size) });
                left -= len;
            }
        }
    }
}

/// Damaged blocks. The next good block tells which boards they held.
struct Damage {
    first_block: u64,
    cause: String,
    /// Where the first of them says that its boards end.
    claimed_end: Option<u64>,
}

pub(crate) struct PackedReader<'a> {
    records: Records,
    blocks: Blocks<'a>,
    /// Whether the file ends where the input does.
    ends_file: bool,
}

struct Blocks<'a> {
    settings: &'a ReadSettings,
    file: Arc<str>,
    /// The index of the next block, and the boards before it.
    index: u64,
    boards: u64,
    sides: Option<Sides>,
    damage: Option<Damage>,
    /// The last block has been read.
    ended: bool,
    stopped: bool,
}

impl<'a> PackedReader<'a> {
    pub fn new(settings: &'a ReadSettings, file: Arc<str>) -> Self {
        PackedReader::resume(settings, file, 0, 0, true)
    }

    /// Returns a reader for a range of a file that starts at block `index`, after `boards` boards.
    pub fn resume(settings: &'a ReadSettings, file: Arc<str>, index: u64, boards: u64, ends_file: bool) -> Self {
        let blocks = Blocks { settings, file, index, boards, sides: None, damage: None, ended: false, stopped: false };
        PackedReader { records: Records::new(BLOCK_BYTES), blocks, ends_file }
    }
}

impl Blocks<'_> {
    fn read(&mut self, bytes: &[u8], out: &mut Collector) {
        if self.stopped {
            return;
        }
        if self.ended {
            return self.refuse_extra_bytes(self.index * BLOCK_BYTES as u64, out);
        }
        let mut block_run = BlockRun::default();
        let is_next = |header: Header| header.first == self.boards && self.check_place(header).is_ok();
        if bytes.len() == BLOCK_BYTES
            && self.damage.is_none()
            && bytes.first_chunk().map(Header::peek).is_some_and(|header| !header.last && is_next(header))
            && let Some(block) = Block::parse_and_count(bytes, self.settings.kernel, &mut block_run.boards.counts)
        {
            block_run.add_counted(&block, self.settings);
            return self.take(block_run, out);
        }
        let block = Block::parse(bytes).and_then(|block| {
            self.check_place(block.header).and_then(|()| block_run.add(&block, self.settings)).map(|()| block)
        });
        let header = match block {
            Ok(block) => block.header,
            Err(cause) => return self.note_damage(cause, bytes, out),
        };
        if self.damage.is_some() {
            self.report_damage(Some(header.first), out);
        } else if header.first > self.boards {
            let message =
                format!("boards {} to {} are missing before block {}", self.boards + 1, header.first, self.index + 1);
            self.fault(message, header.first - self.boards, out);
        }
        self.take(block_run, out);
        if bytes.len() > header.len {
            self.refuse_extra_bytes((self.index - 1) * BLOCK_BYTES as u64 + header.len as u64, out);
        }
    }

    fn check_place(&self, header: Header) -> Result<(), String> {
        if header.first < self.boards {
            return Err(format!("the block is out of order: it starts at board {}", header.first + 1));
        }
        if self.sides.is_some_and(|sides| sides != header.sides) {
            return Err("the block's sides differ from those of the blocks before it".into());
        }
        Ok(())
    }

    fn take(&mut self, mut block_run: BlockRun, out: &mut Collector) {
        let Some((_, last)) = block_run.ends else { return };
        block_run.push(&Origin::new(&self.file, Size::STANDARD, last.sides), out);
        block_run.finish_point_totals(self.settings.kernel);
        block_run.point_totals.into_iter().for_each(|totals| out.push_point_totals(totals));
        self.index += block_run.blocks;
        (self.boards, self.sides, self.ended) = (last.end(), Some(last.sides), last.last);
    }

    fn note_damage(&mut self, cause: String, bytes: &[u8], out: &mut Collector) {
        // The block after a bad one tells which boards are lost. Only `keep_going` looks further.
        if self.damage.is_some() && !self.settings.keeps_going() {
            return self.report_damage(None, out);
        }
        let claimed_end = bytes
            .first_chunk()
            .map(Header::peek)
            .filter(|header| header.first == self.boards)
            .map(|header| header.end());
        self.damage.get_or_insert(Damage { first_block: self.index, cause, claimed_end });
        self.index += 1;
    }

    fn report_damage(&mut self, end: Option<u64>, out: &mut Collector) {
        let Some(Damage { first_block, cause, claimed_end }) = self.damage.take() else { return };
        let end = end.or(claimed_end.filter(|_| first_block + 1 == self.index));
        let place = block::describe(first_block, self.index - 1, self.boards, end);
        self.fault(format!("{place}: {cause}"), end.map_or(0, |end| end - self.boards), out);
    }

    fn refuse_extra_bytes(&mut self, offset: u64, out: &mut Collector) {
        self.fault(format!("found more data at byte {offset}, after the last block; packed files are joined with `stonecount convert`, not `cat`"), 0, out);
        self.stopped = true;
    }

    fn fault(&mut self, message: String, lost: u64, out: &mut Collector) {
        out.fault(Error::data(message).in_file(&self.file), Severity::Damage, lost);
        self.stopped = !self.settings.keeps_going();
    }
}

impl<'a> Decoder for PackedReader<'a> {
    type Hint = &'a ReadSettings;
    type Ahead = BlockRun;

    fn feed(&mut self, bytes: &[u8], out: &mut Collector) {
        self.records.feed(bytes, |blocks| blocks.chunks(BLOCK_BYTES).for_each(|block| self.blocks.read(block, out)));
    }

    fn finish(&mut self, out: &mut Collector) {
        let blocks = &mut self.blocks;
        if !self.records.partial().is_empty() {
            blocks.read(self.records.partial(), out);
        }
        if blocks.damage.is_some() {
            blocks.report_damage(None, out);
        } else if blocks.ended && !self.ends_file && !blocks.stopped {
            blocks.refuse_extra_bytes(blocks.index * BLOCK_BYTES as u64, out);
        } else if !blocks.ended && self.ends_file && !blocks.stopped {
            let place = block::describe(blocks.index, blocks.index, blocks.boards, None);
            blocks.fault(format!("{place}: the file is cut off before this block"), 0, out);
        }
    }

    fn stopped(&self) -> bool {
        self.blocks.stopped
    }

    fn hint(&self) -> Option<&'a ReadSettings> {
        Some(self.blocks.settings)
    }

    fn look_ahead(settings: &&ReadSettings, offset: u64, chunk: &[u8]) -> Option<Guess<BlockRun>> {
        let start = distance_to_record(offset, 0, BLOCK_BYTES);
        let usual = (chunk.len() / Size::STANDARD.board_bytes()).min(MAX_BOARDS_AHEAD);
        let mut block_run = BlockRun {
            boards: Boards::with_capacity(usual, Size::STANDARD, keeps_planes(settings)),
            ..BlockRun::default()
        };
        for bytes in chunk.get(start..)?.chunks_exact(BLOCK_BYTES) {
            // The table of sizes at a block's end is read before its boards.
            prefetch(bytes.as_ptr().wrapping_add(2 * BLOCK_BYTES - 1));
            let (counts, ends) = (&mut block_run.boards.counts, block_run.ends);
            let follows =
                |header: Header| ends.is_none_or(|(_, last)| (last.end(), last.sides) == (header.first, header.sides));
            let is_wanted = bytes.first_chunk().map(Header::peek).is_some_and(|header| !header.last && follows(header));
            if !is_wanted || counts.len() >= MAX_BOARDS_AHEAD {
                break;
            }
            let Some(block) = Block::parse_and_count(bytes, settings.kernel, counts) else { break };
            block_run.add_counted(&block, settings);
        }
        block_run.finish_point_totals(settings.kernel);
        let heap_bytes = block_run.boards.heap_bytes()
            + size_of_val(&*block_run.turns)
            + block_run.sizes.len() * size_of::<(Size, usize)>();
        (block_run.blocks > 0).then(|| Guess {
            range: start..start + block_run.blocks as usize * BLOCK_BYTES,
            heap_bytes,
            ahead: block_run,
        })
    }

    fn accept(&mut self, block_run: BlockRun, _len: usize, out: &mut Collector) -> bool {
        let blocks = &mut self.blocks;
        let follows =
            block_run.ends.is_some_and(|(first, _)| first.first == blocks.boards && blocks.check_place(first).is_ok());
        let fits = follows && blocks.damage.is_none() && !blocks.ended;
        if fits {
            blocks.take(block_run, out);
        }
        fits
    }
}
