//! One block of a `.games` file, and the games in it.

use super::entry::{ENTRY_BYTES, Entry, FIRST_FIELD_TEXT, FOLDER_TEXT, Kind, NAME_TEXT, NOTE_TEXT};
use super::header::{HEADER_BYTES, Header};
use super::moves::{StoredMoves, point_bytes};
use crate::board::Size;
use crate::formats::draft::Draft;
use crate::record::{Field, Fields, GameInfo, Note};

/// The cause given for a game whose block has the right checksum, and which still cannot be read.
pub(super) const CONTRADICTION: &str = "a game's stored moves, captures or texts contradict each other";
/// Few names of players or events are longer.
const USUAL_TEXT_BYTES: usize = 128;

/// A block whose parts lie within it.
#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    pub header: Header,
    /// For each game, the moves of the block up to its end.
    pub(super) move_ends: &'a [[u8; 4]],
    entries: &'a [[u8; ENTRY_BYTES]],
    texts: &'a [u8],
    data: &'a [u8],
}

impl<'a> Block<'a> {
    /// Checks the block at the start of `bytes`, but for the content of its games. Fails with the cause.
    pub fn parse(bytes: &'a [u8]) -> Result<Block<'a>, String> {
        Header::parse(bytes)?.verify_block(bytes)?;
        let has_its_totals = |block: &Block| {
            let games = block.entries.iter().filter(|entry| !Entry::is_skipped(entry)).count();
            block.move_ends.is_sorted_by_key(|&end| u32::from_le_bytes(end))
                && (games, block.moves_before(block.entries.len())) == (block.header.games, block.header.moves)
        };
        Block::reopen(bytes).filter(has_its_totals).ok_or_else(|| "the header does not fit the content".into())
    }

    /// Returns a block that has passed [`parse`](Self::parse) before.
    pub fn reopen(bytes: &'a [u8]) -> Option<Block<'a>> {
        let header = Header::read_unchecked(bytes.first_chunk()?);
        let mut data = bytes.get(HEADER_BYTES..header.len)?;
        let move_ends = data.split_off(..header.entries.checked_mul(4)?)?.as_chunks().0;
        let entries = data.split_off(..header.entries.checked_mul(ENTRY_BYTES)?)?.as_chunks().0;
        Some(Block { header, move_ends, entries, texts: data.split_off(..header.text_bytes)?, data })
    }

    pub(super) fn moves_before(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |before| u32::from_le_bytes(self.move_ends[before]) as usize)
    }

    #[inline]
    pub(super) fn game(&self, index: usize) -> Option<StoredGame<'a>> {
        let entry = Entry::read(self.entries.get(index)?)?;
        let size = Size::new(entry.width.into(), entry.height.into())?;
        let moves = self.moves_before(index + 1).checked_sub(self.moves_before(index))?;
        let points = self.data.get(entry.data_start as usize..)?;
        let events = points.get(point_bytes(size, moves)..)?.get(..entry.event_bytes as usize)?.as_chunks().0;
        let line = StoredMoves { size, moves, points, events };
        (entry.kind != Kind::Skipped || moves == 0).then_some(StoredGame { entry, line, texts: self.texts })
    }

    /// The bytes that the planes of all positions of the block take.
    pub(super) fn plane_bytes(&self) -> usize {
        let games = (0..self.entries.len()).filter_map(|index| self.game(index));
        games.map(|game| game.line.moves * game.line.size.board_bytes()).sum()
    }
}

/// One game of a block. Its methods return `None` where it contradicts itself.
pub(super) struct StoredGame<'a> {
    pub entry: Entry,
    pub line: StoredMoves<'a>,
    texts: &'a [u8],
}

impl<'a> StoredGame<'a> {
    /// Returns the bytes of a text. One that is absent reads as empty.
    #[inline]
    fn text_bytes(&self, index: usize) -> Option<&'a [u8]> {
        let Some(start) = self.entry.texts[index].checked_sub(1) else { return Some(&[]) };
        let (&len, rest) = self.texts.get(start.into()..)?.split_first_chunk()?;
        rest.get(..u16::from_le_bytes(len).into())
    }

    /// Returns a text, which it keeps in `copy`. The block may be mapped, and so change after a check for UTF-8.
    #[inline]
    fn text<'c>(&self, index: usize, copy: &'c mut Vec<u8>) -> Option<&'c str> {
        self.text_bytes(index)?.clone_into(copy);
        str::from_utf8(copy).ok()
    }

    /// The two parts of the name of the file that the game came from. They have not been checked for UTF-8.
    pub fn path(&self) -> Option<[&'a [u8]; 2]> {
        Some([self.text_bytes(FOLDER_TEXT)?, self.text_bytes(NAME_TEXT)?])
    }

    /// Makes `draft` what the reader of the source made of the game. Without `fields`, it gets no information.
    pub fn fill(&self, draft: &mut Draft, with_steps: bool, fields: Option<Fields>) -> Option<()> {
        draft.clear();
        (draft.size, draft.moves) = (Some(self.line.size), self.line.moves as u64);
        let note = || {
            let message = self.text(NOTE_TEXT, &mut Vec::new())?.into();
            Some(Note { at_move: self.entry.note_move.map(u64::from), message })
        };
        if self.entry.kind == Kind::Skipped {
            draft.fault = Some(note()?);
        } else if self.entry.texts[NOTE_TEXT] != 0 {
            draft.warning = Some(note()?);
        }
        if let Some(fields) = fields {
            let (mut info, mut copy) = (GameInfo::default(), Vec::with_capacity(USUAL_TEXT_BYTES));
            (info.komi, info.handicap) = (self.entry.komi, self.entry.handicap);
            for (index, field) in (FIRST_FIELD_TEXT..).zip(Field::ALL).filter(|&(_, field)| fields.has(field)) {
                info.set_text(field, self.text(index, &mut copy)?);
            }
            draft.info = Some(info.into());
        }
        if with_steps { self.line.decode(&mut draft.steps) } else { Some(()) }
    }
}
