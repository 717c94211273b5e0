//! The record of one game.

use std::sync::Arc;

use super::derived::Derived;
use super::info::GameInfo;
use super::note::Note;
use super::step::Step;
use crate::board::Size;
use crate::board::{Color, Goban};

/// The main line of one game, and its information.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GameRecord {
    /// The size of the board.
    pub size: Size,
    /// Setup and moves, in the order in which they take effect. All their points are on the board.
    pub steps: Box<[Step]>,
    /// The players, komi and so on.
    pub info: Arc<GameInfo>,
    /// The reader's first doubt about the record, or its reason to skip the game.
    pub(crate) flaw: Option<Note>,
    /// Whether the moves could not be read. Such a record has no steps, and only runs that list games see it.
    pub is_skipped: bool,
    /// The record's SGF text, if it has one and the run asks for it.
    pub(crate) source: Option<Arc<[u8]>>,
    pub(crate) derived: Derived,
}

impl GameRecord {
    /// The number of moves, passes included.
    pub fn move_count(&self) -> usize {
        self.steps.iter().filter(|step| step.is_move()).count()
    }

    /// The handicap that the record states. Else it is the number of stones set up, if all are Black's and White moves first.
    pub fn handicap(&self) -> u32 {
        let first_move = self.steps.iter().position(|step| step.is_move());
        let (None, Some(first_move @ 1..)) = (self.info.handicap, first_move) else {
            return self.info.handicap.unwrap_or(0);
        };
        let mut goban = Goban::new(self.size, false);
        for step in &self.steps[..first_move] {
            if let Step::Setup(stone, first, last) = *step {
                goban.set_rectangle(first, last, stone);
            }
        }
        let is_handicap = goban.counts().white == 0 && self.steps[first_move].mover() == Some(Color::White);
        if is_handicap { goban.counts().black.into() } else { 0 }
    }
}
