//! One game of a scan.

use std::sync::Arc;

use crate::batch::Origin;
use crate::output::tables::{Cell, Column};
use crate::record::GameRecord;

/// One game, audited.
#[derive(Debug)]
pub struct GameRow {
    /// The name of its input.
    pub file: Arc<str>,
    /// Its number within that file, from 1.
    pub number: u64,
    /// Its moves and information.
    pub record: Arc<GameRecord>,
    pub(crate) origin: Origin,
}

impl GameRow {
    pub(super) fn of(origin: &Origin) -> Option<GameRow> {
        let (number, record) = (origin.game.as_ref()?.number, origin.record()?.clone());
        Some(GameRow { file: origin.file.clone(), number, record, origin: origin.clone() })
    }

    /// Its row in the table of `stonecount info --games`.
    pub fn cells(&self) -> [Cell<'_>; Column::OF_GAMES.len()] {
        Column::OF_GAMES.map(|column| column.of_origin(&self.origin))
    }
}
