//! Which boards or games a conversion keeps, and the part of that choice that runs on all threads.

use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::filter::{Filter, Kinds};
use crate::batch::{Batch, Boards, Run};
use crate::board::symmetry;
use crate::error::{Error, Result};
use crate::pipeline::Piece;
use crate::settings::{GameDetail, Positions, ReadSettings};

/// Stands for the fingerprint where none is needed, and for that of a game without moves, which equals no other.
pub(super) const NO_FINGERPRINT: u128 = 0;

#[derive(Clone, Default)]
pub(crate) struct Criteria {
    pub filter: Filter,
    pub unique: bool,
    /// Whether some boards or games are [excluded](super::Chooser::exclude).
    pub excludes: bool,
    /// Whether the rotations and reflections of a board are equal to it. For games they always are.
    pub symmetries: bool,
    /// Whether the readers give only the games with a pattern. Conditions on a board then apply where it was found.
    pub is_search: bool,
    pub sample: Option<u64>,
    pub seed: u64,
    /// Whether whole games are chosen. Each is then read as its final position.
    pub whole_games: bool,
}

/// A batch, and what can be said of each of its boards without knowing the others.
pub(crate) struct Assessed {
    pub(super) batch: Batch,
    /// `None` for a board that the filter rejects, and else its fingerprint. Empty if all are kept.
    pub(super) verdicts: Result<Vec<Option<u128>>>,
    pub(super) kinds: Kinds,
}

impl Piece for Assessed {
    fn heap_bytes(&self) -> usize {
        self.batch.heap_bytes() + self.verdicts.as_ref().map_or(0, Piece::heap_bytes)
    }
}

impl Criteria {
    pub fn keeps_all(&self) -> bool {
        self.filter.is_empty() && !self.is_search && !self.unique && !self.excludes && self.sample.is_none()
    }

    /// What is chosen, for messages.
    pub fn noun(&self) -> &'static str {
        if self.whole_games { "game" } else { "board" }
    }

    /// Adds what the choice needs to the settings of a run.
    pub fn adapt(&self, mut settings: ReadSettings) -> Result<ReadSettings> {
        if self.whole_games {
            settings.needs.games = GameDetail::EveryRecord;
            let picks_positions = match std::mem::take(&mut settings.positions) {
                Positions::Final => false,
                Positions::All => self.filter.tells_positions_apart(),
                Positions::After(_) | Positions::Between(..) => true,
            };
            if picks_positions {
                return Err(Error::usage("this format holds whole games; to keep only some positions, write .stones"));
            }
        } else {
            settings.needs.planes |= self.unique || self.excludes;
        }
        Ok(self.filter.adapt(settings))
    }

    pub fn assess(&self, batch: Batch) -> Assessed {
        let kinds = Kinds::of(&batch);
        let verdicts = match &kinds.bare_boards {
            Some(file) if self.whole_games => Err(refuse_bare_boards(file)),
            _ if self.keeps_all() => Ok(Vec::new()),
            _ => self.verdicts(&batch),
        };
        Assessed { batch, verdicts, kinds }
    }

    fn verdicts(&self, batch: &Batch) -> Result<Vec<Option<u128>>> {
        let (mut verdicts, mut canonical) = (Vec::new(), Vec::new());
        for run in batch.runs() {
            let verdict = self.filter.test(run.at_hit(&mut Boards::default()))?;
            verdicts.extend(
                (0..run.len())
                    .map(|index| verdict.passes(index).then(|| self.fingerprint(&run, index, &mut canonical))),
            );
        }
        Ok(verdicts)
    }

    fn fingerprint(&self, run: &Run, index: usize, canonical: &mut Vec<u8>) -> u128 {
        let size = run.origin.size;
        if !self.unique && !self.excludes {
            NO_FINGERPRINT
        } else if self.whole_games {
            run.origin.record().and_then(|record| record.fingerprint()).unwrap_or(NO_FINGERPRINT)
        } else if self.symmetries {
            canonical.clear();
            symmetry::append_canonical(size, run.board(index), canonical);
            xxh3_128_with_seed(canonical, 0)
        } else {
            xxh3_128_with_seed(run.board(index), (size.width() << 8 | size.height()) as u64)
        }
    }
}

pub(crate) fn refuse_bare_boards(file: &str) -> Error {
    Error::usage("holds boards without their moves, and only game records can be stored or listed as games")
        .in_file(file)
}
