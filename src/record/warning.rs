//! The doubts about a game that a job reports.

use super::info::GameInfo;
use super::note::Note;
use crate::error::{Error, Topic};

/// Which of a game's terms a job uses. It warns of no others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Terms {
    #[default]
    None,
    Komi,
    KomiAndRules,
}

pub(crate) struct Warning(Topic, Note);

impl Warning {
    /// Returns the reader's doubt about the moves, and the doubts about these terms.
    pub fn list(flaw: Option<Note>, info: Option<&GameInfo>, terms: Terms) -> Vec<Warning> {
        let on_term = |topic, message: Option<String>| Some(Warning(topic, Note { at_move: None, message: message? }));
        let komi = info.filter(|_| terms >= Terms::Komi).and_then(GameInfo::komi_warning);
        let rules = info.filter(|_| terms >= Terms::KomiAndRules).and_then(GameInfo::rules_warning);
        let on_moves = flaw.map(|note| Warning(note.topic(), note));
        [on_moves, on_term(Topic::Komi, komi), on_term(Topic::Rules, rules)].into_iter().flatten().collect()
    }

    pub fn to_error(&self, file: &str, game: u64) -> Error {
        self.1.to_error(file, game).about(self.0)
    }
}
