//! A reader's remark on a game.

use crate::error::Error;

/// A remark on a game, and the move that it concerns.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Note {
    pub at_move: Option<u64>,
    pub message: String,
}

impl Note {
    pub fn to_error(&self, file: &str, game: u64) -> Error {
        Error::data(&*self.message).in_game(game, self.at_move).in_file(file)
    }
}
