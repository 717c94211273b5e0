//! A reader's remark on a game.

use crate::error::{Error, Topic};

/// A remark on a game, and the move that it concerns.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Note {
    pub at_move: Option<u64>,
    pub message: String,
}

impl Note {
    /// How the messages of the two commonest flaws end. `.games` stores only the text, so their kind is told from that.
    pub const OCCUPIED_POINT: &str = "is on an occupied point; it replaces the stone there";
    pub const LOST_HANDICAP: &str = "has no AB and White moves first, so handicap stones may be lost; none are placed";

    pub(super) fn topic(&self) -> Topic {
        let kinds = [(Note::OCCUPIED_POINT, Topic::OccupiedPoint), (Note::LOST_HANDICAP, Topic::LostHandicap)];
        kinds.into_iter().find(|(end, _)| self.message.ends_with(end)).map_or(Topic::Record, |(_, topic)| topic)
    }

    pub fn to_error(&self, file: &str, game: u64) -> Error {
        Error::data(&*self.message).in_game(game, self.at_move).in_file(file)
    }
}
