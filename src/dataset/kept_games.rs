//! Remembers which games a choice has kept, so that no others are warned of.

use std::collections::HashSet;
use std::sync::Arc;

use crate::batch::{Fault, Origin, Severity};
use crate::error::Error;

/// Games by their file and number.
#[derive(Default)]
pub(crate) struct KeptGames(Vec<(Arc<str>, u64)>);

/// The file and number of the game that a warning is about.
fn subject(warning: &Error) -> Option<(&str, u64)> {
    warning.file().zip(warning.game())
}

pub(super) fn is_game_warning(fault: &Fault) -> bool {
    fault.severity == Severity::Warning && subject(&fault.error).is_some()
}

impl KeptGames {
    pub fn add(&mut self, origin: &Origin) {
        let Some(game) = &origin.game else { return };
        if self.0.last().is_none_or(|(file, number)| *number != game.number || *file != origin.file) {
            self.0.push((origin.file.clone(), game.number));
        }
    }

    pub fn append(&mut self, mut later: KeptGames) {
        self.0.append(&mut later.0);
    }

    /// Drops the warnings of other games. It then forgets all games but the last, whose warnings may still come.
    pub fn sift(&mut self, faults: &mut Vec<Fault>) {
        if !faults.is_empty() {
            let kept: HashSet<_> = self.0.iter().map(|(file, number)| (&**file, *number)).collect();
            faults
                .retain(|fault| !is_game_warning(fault) || subject(&fault.error).is_some_and(|it| kept.contains(&it)));
        }
        self.0.drain(..self.0.len().saturating_sub(1));
    }
}
