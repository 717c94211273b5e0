//! A random sample of boards, drawn in one pass.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::kept_games::{KeptGames, is_game_warning};
use crate::batch::{Fault, Origin, Run};
use crate::board::{Color, Counts};
use crate::error::{Error, Result};

struct Drawn {
    /// The number of boards that were offered before it.
    place: u64,
    origin: Origin,
    case: u64,
    move_number: u64,
    counts: Counts,
    to_move: Option<Color>,
    planes: Box<[u8]>,
}

/// Reservoir sampling: each board that is offered is in the sample with the same chance.
pub(super) struct Sample {
    size: u64,
    keeps_records: bool,
    offered: u64,
    drawn: Vec<Drawn>,
    /// The warnings of games that may be in the sample.
    warnings: Vec<Fault>,
    random: Xoshiro256PlusPlus,
}

impl Sample {
    pub fn new(size: u64, seed: u64, keeps_records: bool) -> Sample {
        Sample {
            size,
            keeps_records,
            offered: 0,
            drawn: Vec::new(),
            warnings: Vec::new(),
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }

    pub fn offer(&mut self, run: &Run, index: usize) -> Result<()> {
        let place = self.offered;
        self.offered += 1;
        let mut any_place = || ((u128::from(self.random.next_u64()) * u128::from(self.offered)) >> 64) as u64;
        let slot = if place < self.size { place } else { any_place() };
        if slot >= self.size {
            return Ok(());
        }
        let Run { first_case: case, first_move: move_number, counts, planes, .. } = run.slice(index..index + 1);
        let (mut origin, to_move) = (run.origin.clone(), run.side_to_move(index));
        if let Some(game) = origin.game.as_mut().filter(|_| !self.keeps_records) {
            game.record = None;
        }
        let drawn = Drawn { place, origin, case, move_number, counts: counts[0], to_move, planes: planes.into() };
        if let Some(earlier) = self.drawn.get_mut(slot as usize) {
            *earlier = drawn;
        } else {
            self.drawn.try_reserve(1).map_err(|_| Error::usage("out of memory: the sample is too large to hold"))?;
            self.drawn.push(drawn);
        }
        Ok(())
    }

    /// Takes the warnings of games out of `faults`, until it is known which games stay.
    pub fn hold_warnings(&mut self, faults: &mut Vec<Fault>) {
        self.warnings.extend(faults.extract_if(.., |fault| is_game_warning(fault)));
        // A game has at most three, so this drops half of them.
        if self.warnings.len() > 6 * self.drawn.len() {
            self.warnings = self.take_warnings();
        }
    }

    /// Returns the warnings of the games that are in the sample now.
    pub fn take_warnings(&mut self) -> Vec<Fault> {
        let (mut kept, mut warnings) = (KeptGames::default(), std::mem::take(&mut self.warnings));
        self.drawn.iter().for_each(|drawn| kept.add(&drawn.origin));
        kept.sift(&mut warnings);
        warnings
    }

    /// Hands `keep` the sample, in the order of the input.
    pub fn finish(&mut self, mut keep: impl FnMut(Run) -> Result<()>) -> Result<()> {
        self.drawn.sort_unstable_by_key(|drawn| drawn.place);
        self.drawn.iter().try_for_each(|Drawn { origin, case, move_number, counts, to_move, planes, .. }| {
            keep(Run {
                origin,
                first_case: *case,
                first_move: *move_number,
                counts: &[*counts],
                planes,
                to_move: &[*to_move],
            })
        })
    }

    pub fn heap_bytes(&self) -> usize {
        let record_bytes = |drawn: &Drawn| {
            drawn.origin.record().map_or(0, |record| size_of_val(&*record.steps) + record.info.heap_bytes())
        };
        self.drawn.iter().map(|drawn| size_of::<Drawn>() + drawn.planes.len() + 16 + record_bytes(drawn)).sum()
    }
}
