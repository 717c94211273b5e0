//! The record of one game.

use std::sync::Arc;

use super::info::GameInfo;
use super::note::Note;
use super::step::Step;
use crate::board::Size;

/// The main line of one game, and its information.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct GameRecord {
    pub size: Size,
    /// Setup and moves, in the order in which they take effect. All their points are on the board.
    pub steps: Box<[Step]>,
    pub info: Arc<GameInfo>,
    /// The reader's first doubt about the record, or its reason to skip the game.
    pub flaw: Option<Note>,
    /// Whether the moves could not be read. Such a record has no steps, and only runs that list games see it.
    pub is_skipped: bool,
}

impl GameRecord {
    /// The number of moves, passes included.
    pub fn move_count(&self) -> usize {
        self.steps.iter().filter(|step| step.is_move()).count()
    }
}
