//! Writes a `.games` file in one pass. Its bytes depend on the games alone.

use std::collections::HashMap;
use std::io::{self, Write};

use super::encode::EncodedMoves;
use super::entry::{ENTRY_BYTES, Entry, FIRST_FIELD_TEXT, FOLDER_TEXT, Kind, NAME_TEXT, NOTE_TEXT, TEXTS};
use super::header::{HEADER_BYTES, Header, MAX_BLOCK_BYTES, Progress, UNIT_BYTES};
use crate::error::{Error, Result};
use crate::record::{Field, GameRecord};

/// With this limit on a path and a note, the texts of one game have offsets that fit 16 bits.
const MAX_TEXT_BYTES: usize = 16 << 10;

pub(crate) struct GamesWriter<W> {
    out: W,
    before: Progress,
    block: OpenBlock,
}

#[derive(Default)]
struct OpenBlock {
    move_ends: Vec<u8>,
    entries: Vec<u8>,
    texts: Vec<u8>,
    /// Each text is stored once in a block.
    references: HashMap<Box<str>, u16>,
    data: Vec<u8>,
    games: usize,
    moves: usize,
}

impl OpenBlock {
    fn len(&self) -> usize {
        HEADER_BYTES + self.move_ends.len() + self.entries.len() + self.texts.len() + self.data.len()
    }

    /// The most that the block is long with one more game.
    fn len_with(&self, line: &EncodedMoves, texts: &[&str]) -> usize {
        let new_texts = texts.iter().filter(|text| !text.is_empty() && !self.references.contains_key(**text));
        let text_bytes: usize = new_texts.map(|text| size_of::<u16>() + text.len()).sum();
        self.len() + size_of::<u32>() + ENTRY_BYTES + text_bytes + line.points.len() + line.events.len()
    }

    fn reference_to(&mut self, text: &str) -> u16 {
        if text.is_empty() {
            return 0;
        }
        self.references.get(text).copied().unwrap_or_else(|| {
            let reference = self.texts.len() as u16 + 1;
            self.texts.extend((text.len() as u16).to_le_bytes());
            self.texts.extend_from_slice(text.as_bytes());
            self.references.insert(text.into(), reference);
            reference
        })
    }
}

impl<W: Write> GamesWriter<W> {
    pub fn new(out: W) -> Self {
        GamesWriter { out, before: Progress::default(), block: OpenBlock::default() }
    }

    /// Adds game `number` of the source `file`.
    pub fn push(&mut self, file: &str, number: u64, record: &GameRecord) -> Result<()> {
        let (line, texts) = (EncodedMoves::new(record.size, &record.steps), texts_of(file, record));
        if file.len() > MAX_TEXT_BYTES || OpenBlock::default().len_with(&line, &texts) > MAX_BLOCK_BYTES {
            let limits = format!("{} MiB, and its path {} KiB", MAX_BLOCK_BYTES >> 20, MAX_TEXT_BYTES >> 10);
            return Err(Error::data(format!("a stored game may take {limits}")).in_game(number, None).in_file(file));
        }
        if !self.block.entries.is_empty() && self.block.len_with(&line, &texts) > UNIT_BYTES {
            self.write_block(false)?;
        }
        let block = &mut self.block;
        let entry = Entry {
            number,
            komi: record.info.komi,
            data_start: block.data.len() as u32,
            event_bytes: line.events.len() as u32,
            handicap: record.info.handicap,
            note_move: record.flaw.as_ref().and_then(|note| note.at_move?.try_into().ok()),
            width: record.size.width() as u8,
            height: record.size.height() as u8,
            kind: match (record.is_skipped, line.is_regular) {
                (true, _) => Kind::Skipped,
                (false, true) => Kind::Regular,
                (false, false) => Kind::Irregular,
            },
            texts: texts.map(|text| block.reference_to(text)),
        };
        entry.append_to(&mut block.entries);
        block.games += usize::from(!record.is_skipped);
        block.moves += line.moves;
        block.move_ends.extend((block.moves as u32).to_le_bytes());
        block.data.extend(line.points.into_iter().chain(line.events));
        Ok(())
    }

    /// Writes the last block, without which the file reads as cut off.
    pub fn finish(mut self) -> io::Result<W> {
        self.write_block(true)?;
        Ok(self.out)
    }

    fn write_block(&mut self, last: bool) -> io::Result<()> {
        let OpenBlock { move_ends, entries, texts, data, games, moves, .. } = std::mem::take(&mut self.block);
        let mut bytes = [&[0; HEADER_BYTES][..], &move_ends, &entries, &texts, &data].concat();
        if !last {
            bytes.resize(bytes.len().next_multiple_of(UNIT_BYTES), 0);
        }
        let (before, len, entries, text_bytes) = (self.before, bytes.len(), entries.len() / ENTRY_BYTES, texts.len());
        let header = Header { last, before, len, entries, games, moves, text_bytes };
        header.write_to(&mut bytes);
        self.before = header.after();
        self.out.write_all(&bytes)
    }
}

fn texts_of<'a>(file: &'a str, record: &'a GameRecord) -> [&'a str; TEXTS] {
    let mut texts = [""; TEXTS];
    (texts[FOLDER_TEXT], texts[NAME_TEXT]) = file.split_at(file.rfind('/').map_or(0, |slash| slash + 1));
    for (text, field) in texts[FIRST_FIELD_TEXT..].iter_mut().zip(Field::ALL) {
        *text = record.info.text(field).unwrap_or_default();
    }
    let note = record.flaw.as_ref().map_or("", |note| &note.message);
    texts[NOTE_TEXT] = &note[..note.floor_char_boundary(MAX_TEXT_BYTES)];
    texts
}
