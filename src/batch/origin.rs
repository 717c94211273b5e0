//! Where boards come from: a file, and perhaps a game in it.

use std::sync::Arc;

use crate::board::{Sides, Size};
use crate::patterns::Hit;
use crate::record::{GameInfo, GameRecord};

/// The game that boards were replayed from, in as much detail as the run asked for.
#[derive(Clone, Debug, Default)]
pub(crate) struct GameTag {
    /// From 1 within its file.
    pub number: u64,
    pub info: Option<Arc<GameInfo>>,
    pub record: Option<Arc<GameRecord>>,
    /// Where a search has found its pattern.
    pub hit: Option<Hit>,
}

/// What consecutive boards have in common.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub file: Arc<str>,
    pub size: Size,
    pub sides: Sides,
    pub game: Option<GameTag>,
    /// What the input states about boards that are from no game, such as a table's komi.
    pub stated: Option<Arc<GameInfo>>,
}

impl Origin {
    pub fn new(file: &Arc<str>, size: Size, sides: Sides) -> Origin {
        Origin { file: file.clone(), size, sides, game: None, stated: None }
    }

    pub fn info(&self) -> Option<&Arc<GameInfo>> {
        self.game.as_ref().map_or(self.stated.as_ref(), |game| game.info.as_ref())
    }

    pub fn record(&self) -> Option<&Arc<GameRecord>> {
        self.game.as_ref()?.record.as_ref()
    }

    pub fn hit(&self) -> Option<Hit> {
        self.game.as_ref()?.hit
    }

    /// Returns whether there is one.
    pub fn set_hit(&mut self, hit: Option<Hit>) -> bool {
        self.game.iter_mut().for_each(|game| game.hit = hit);
        hit.is_some()
    }

    /// Whether boards of this origin can share an entry with those of `earlier`.
    pub(super) fn continues(&self, earlier: &Origin) -> bool {
        let alike = Arc::ptr_eq(&self.file, &earlier.file) && self.size == earlier.size && self.sides == earlier.sides;
        alike && self.game.is_none() && self.stated == earlier.stated
    }

    /// About the bytes that the origin adds to each row of a table.
    pub(super) fn text_bytes(&self) -> usize {
        self.file.len() + self.info().map_or(0, |info| info.heap_bytes())
    }
}
