//! Which boards or games a conversion keeps, and the part of that choice that runs on all threads.

use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::filter::Filter;
use super::games::GameRows;
use crate::batch::Batch;
use crate::board::symmetry;
use crate::error::{Error, Result};
use crate::pipeline::Piece;
use crate::settings::{GameDetail, Positions, ReadSettings};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Repeats {
    #[default]
    Keep,
    Drop,
    /// Rotations and reflections are repeats too. For games they always are.
    DropSymmetric,
}

#[derive(Default)]
pub(crate) struct Criteria {
    pub filter: Filter,
    pub repeats: Repeats,
    pub sample: Option<u64>,
    pub seed: u64,
    /// Whether whole games are chosen. Each is then read as its final position.
    pub whole_games: bool,
}

/// A batch, and what can be said of each of its boards and games without knowing the others.
pub(crate) struct Assessed {
    pub(super) batch: Batch,
    /// `None` for a board that the filter rejects, else its fingerprint if repeats matter. Empty if all are kept.
    pub(super) verdicts: Vec<Option<u128>>,
    /// `None` unless the choice depends on them.
    pub(super) games: Option<GameRows>,
}

impl Piece for Assessed {
    fn heap_bytes(&self) -> usize {
        self.batch.heap_bytes()
            + self.verdicts.heap_bytes()
            + self.games.as_ref().map_or(0, |games| games.rows.heap_bytes())
    }
}

impl Criteria {
    pub fn keeps_all(&self) -> bool {
        self.filter.is_empty() && self.repeats == Repeats::Keep && self.sample.is_none()
    }

    /// What is chosen, for messages.
    pub fn noun(&self) -> &'static str {
        if self.whole_games { "game" } else { "board" }
    }

    /// Adds what the choice needs to the settings of a run.
    pub fn adapt(&self, mut settings: ReadSettings) -> Result<ReadSettings> {
        settings.needs.totals_only = false;
        if self.whole_games || self.filter.needs_records() {
            settings.needs.games = GameDetail::EveryRecord;
        }
        if self.whole_games {
            let picks_positions = match std::mem::take(&mut settings.positions) {
                Positions::Final => false,
                Positions::All => self.filter.tells_positions_apart(),
                Positions::After(_) => true,
            };
            if picks_positions {
                return Err(Error::usage("this format holds whole games; to keep only some positions, write .stones"));
            }
        }
        Ok(settings)
    }

    pub fn assess(&self, batch: Batch) -> Assessed {
        let (mut verdicts, mut canonical) = (Vec::new(), Vec::new());
        for run in batch.runs().filter(|_| !self.keeps_all()) {
            let size = run.origin.size;
            let mut fingerprint = |board: &[u8]| match self.repeats {
                Repeats::Drop if !self.whole_games => {
                    xxh3_128_with_seed(board, (size.width() << 8 | size.height()) as u64)
                }
                Repeats::DropSymmetric if !self.whole_games => {
                    canonical.clear();
                    symmetry::append_canonical(size, board, &mut canonical);
                    xxh3_128_with_seed(&canonical, 0)
                }
                _ => 0,
            };
            let verdict = |index| self.filter.accepts_board(&run, index).then(|| fingerprint(run.board(index)));
            verdicts.extend((0..run.len()).map(verdict));
        }
        let needs_rows = self.filter.needs_records() || self.whole_games && self.repeats != Repeats::Keep;
        Assessed { games: needs_rows.then(|| GameRows::of(&batch)), batch, verdicts }
    }
}
