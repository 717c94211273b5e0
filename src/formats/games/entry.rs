//! The entry of fixed length that describes one game of a block.

use super::header::field;
use crate::record::Field;

pub(super) const ENTRY_BYTES: usize = 60;
/// The texts of a game: the folder and the name of its file, its information, and the reader's note.
pub(super) const TEXTS: usize = Field::ALL.len() + 3;
pub(super) const FOLDER_TEXT: usize = 0;
pub(super) const NAME_TEXT: usize = 1;
pub(super) const FIRST_FIELD_TEXT: usize = 2;
pub(super) const NOTE_TEXT: usize = TEXTS - 1;
const KIND_AT: usize = 34;
const TEXTS_AT: usize = 36;
const _: () = assert!(TEXTS_AT + 2 * TEXTS == ENTRY_BYTES, "another field needs another version of the format");
/// Stands for no number.
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Its captures are stored, so that it can be counted without a board.
    Regular = 0,
    /// It has setup after a move, a suicide or the like, and is always replayed.
    Irregular = 1,
    /// Its source could not be read. It has no moves, and only lists of games show it.
    Skipped = 2,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub number: u64,
    pub komi: Option<f64>,
    /// Where its points and events start within the block's move data.
    pub data_start: u32,
    pub event_bytes: u32,
    pub handicap: Option<u32>,
    pub note_move: Option<u32>,
    pub width: u8,
    pub height: u8,
    pub kind: Kind,
    /// For each text, one more than its offset among the block's texts, or 0.
    pub texts: [u16; TEXTS],
}

impl Entry {
    pub fn is_skipped(raw: &[u8; ENTRY_BYTES]) -> bool {
        raw[KIND_AT] == Kind::Skipped as u8
    }

    #[inline]
    pub fn read(raw: &[u8; ENTRY_BYTES]) -> Option<Entry> {
        let number = |at| u32::from_le_bytes(field(raw, at));
        let optional = |at| Some(number(at)).filter(|&number| number != ABSENT);
        Some(Entry {
            number: u64::from_le_bytes(field(raw, 0)),
            komi: Some(f64::from_le_bytes(field(raw, 8))).filter(|komi| komi.is_finite()),
            data_start: number(16),
            event_bytes: number(20),
            handicap: optional(24),
            note_move: optional(28),
            width: raw[32],
            height: raw[33],
            kind: *[Kind::Regular, Kind::Irregular, Kind::Skipped].get(usize::from(raw[KIND_AT]))?,
            texts: std::array::from_fn(|index| u16::from_le_bytes(field(raw, TEXTS_AT + 2 * index))),
        })
    }

    pub fn append_to(&self, out: &mut Vec<u8>) {
        /// A NaN whose bits are the same on every system.
        const NO_KOMI: u64 = u64::MAX;
        out.extend([self.number, self.komi.map_or(NO_KOMI, f64::to_bits)].map(u64::to_le_bytes).as_flattened());
        let [handicap, note_move] = [self.handicap, self.note_move].map(|number| number.unwrap_or(ABSENT));
        out.extend([self.data_start, self.event_bytes, handicap, note_move].map(u32::to_le_bytes).as_flattened());
        out.extend([self.width, self.height, self.kind as u8, 0]);
        out.extend(self.texts.map(u16::to_le_bytes).as_flattened());
    }
}
