//! Reads one game of a file in memory, without replaying it.

use std::sync::Arc;

use super::format::RecordFormat;
use crate::error::Error;
use crate::formats::draft::{Draft, Scanned};
use crate::record::{GameRecord, Terms, Warning};

/// One game, with where it was found.
pub(crate) struct LoadedGame {
    pub record: Arc<GameRecord>,
    pub file: Arc<str>,
    /// The game's number within its file, from 1.
    pub number: u64,
}

impl LoadedGame {
    /// Returns the reader's doubts about the game's moves, komi and rules.
    pub fn warnings(&self) -> Vec<Error> {
        Warning::list(self.record.flaw.clone(), Some(&self.record.info), Terms::KomiAndRules)
            .iter()
            .map(|note| note.to_error(&self.file, self.number))
            .collect()
    }
}

/// Returns game `number` of `bytes`, if they are text records and that game and those before it are sound.
pub(crate) fn find_game(mut bytes: &[u8], file: &str, number: u64) -> Option<LoadedGame> {
    let (format, mut draft, mut games) = (RecordFormat::of(bytes)?, Draft::new(true), 0);
    while games < number && draft.fault.is_none() {
        match format.scan(bytes, true, games + 1 == number, &mut draft).ok()? {
            Scanned::Game(len) => (bytes, games) = (&bytes[len..], games + 1),
            Scanned::Other(len @ 1..) => bytes = &bytes[len..],
            Scanned::Bracket { .. } => bytes = &bytes[1..],
            Scanned::Other(0) | Scanned::StrayMoves(_) => return None,
        }
    }
    draft.fault.is_none().then(|| LoadedGame { record: draft.to_record().into(), file: file.into(), number })
}
