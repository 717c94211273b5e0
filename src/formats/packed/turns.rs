//! The side to move and the komi of each board of a block: a table of the pairs that occur, and an index for each board.

use crate::board::Color;

/// Komi is stored in these parts of a point.
const KOMI_UNITS: f64 = 40.0;
const UNKNOWN_KOMI: i16 = i16::MIN >> 2;
const ENTRY_BYTES: usize = 2;

/// What is known of a board besides its stones: the side to move in the low two bits, and the komi above them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Turn(i16);

impl Turn {
    pub const UNKNOWN: Turn = Turn(UNKNOWN_KOMI << 2);

    pub fn new(to_move: Option<Color>, komi: Option<f64>) -> Turn {
        let units = komi.map(|komi| (komi * KOMI_UNITS).round()).filter(|units| units.abs() < -f64::from(UNKNOWN_KOMI));
        Turn(units.map_or(UNKNOWN_KOMI, |units| units as i16) << 2 | to_move.map_or(0, |color| color as i16 + 1))
    }

    pub fn to_move(self) -> Option<Color> {
        [None, Some(Color::Black), Some(Color::White), None][self.0 as usize & 3]
    }

    pub fn komi(self) -> Option<f64> {
        Some(self.0 >> 2).filter(|&units| units != UNKNOWN_KOMI).map(|units| f64::from(units) / KOMI_UNITS)
    }
}

fn index_bits(entries: usize) -> usize {
    entries.next_power_of_two().trailing_zeros() as usize
}

fn stored_len(entries: usize, boards: usize) -> usize {
    ENTRY_BYTES * (1 + entries) + (boards * index_bits(entries)).div_ceil(8)
}

/// The turns of the boards in the block that is being written.
#[derive(Default)]
pub(super) struct TurnWriter {
    table: Vec<Turn>,
    indexes: Vec<u16>,
}

impl TurnWriter {
    /// The bytes that the turns would take with `more` boards of this turn. Nothing is stored if nothing is known.
    pub fn len_with(&self, turn: Turn, more: usize) -> usize {
        let entries = self.table.len() + usize::from(!self.table.contains(&turn));
        if entries == 1 && turn == Turn::UNKNOWN { 0 } else { stored_len(entries, self.indexes.len() + more) }
    }

    pub fn push(&mut self, turn: Turn, boards: usize) {
        let index = self.table.iter().position(|&known| known == turn).unwrap_or_else(|| {
            self.table.push(turn);
            self.table.len() - 1
        });
        self.indexes.extend(std::iter::repeat_n(index as u16, boards));
    }

    /// Appends the turns to `out` and forgets them. Returns whether there were any.
    pub fn drain_into(&mut self, out: &mut Vec<u8>) -> bool {
        let is_known = self.table.iter().any(|&turn| turn != Turn::UNKNOWN);
        if is_known {
            out.extend((self.table.len() as u16).to_le_bytes());
            out.extend(self.table.iter().flat_map(|turn| turn.0.to_le_bytes()));
            let (start, bits) = (out.len(), index_bits(self.table.len()));
            out.resize(start + (self.indexes.len() * bits).div_ceil(8), 0);
            let each_bit = self.indexes.iter().flat_map(|index| (0..bits).map(move |bit| (index >> bit & 1) as u8));
            each_bit.enumerate().for_each(|(at, bit)| out[start + at / 8] |= bit << (at % 8));
        }
        self.table.clear();
        self.indexes.clear();
        is_known
    }
}

/// Returns the turns of `boards` boards from the start of `bytes`, or `None` if those are too few.
pub(super) fn read(bytes: &[u8], boards: usize) -> Option<impl Iterator<Item = Turn>> {
    let (entries, rest) = bytes.split_first_chunk()?;
    let entries = usize::from(u16::from_le_bytes(*entries));
    bytes.get(..stored_len(entries, boards))?;
    let ((table, indexes), bits) = (rest.split_at(entries * ENTRY_BYTES), index_bits(entries));
    Some((0..boards).map(move |board| {
        let bit = |at: usize| usize::from(indexes[at / 8] >> (at % 8) & 1);
        let index = (board * bits..(board + 1) * bits).rev().fold(0, |index, at| index << 1 | bit(at));
        table.as_chunks().0.get(index).map_or(Turn::UNKNOWN, |&entry| Turn(i16::from_le_bytes(entry)))
    }))
}
