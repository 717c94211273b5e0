//! Keeps some boards: by conditions, then without repeats, then as a sample.

use std::collections::HashSet;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::Filter;
use crate::batch::{Batch, Origin, Run};
use crate::board::{Color, Counts, symmetry};
use crate::error::{Error, Result};
use crate::pipeline::Piece;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Repeats {
    Keep,
    Drop,
    /// Rotations and reflections are repeats too.
    DropSymmetric,
}

pub(crate) struct Criteria {
    pub filter: Filter,
    pub repeats: Repeats,
    pub sample: Option<u64>,
    pub seed: u64,
}

/// A batch, and what can be said of each of its boards without knowing the others.
pub(crate) struct Judged {
    batch: Batch,
    /// `None` for a board that the filter rejects, else its fingerprint if repeats matter. Empty if all are kept.
    verdicts: Vec<Option<u128>>,
}

impl Piece for Judged {
    fn heap_bytes(&self) -> usize {
        self.batch.heap_bytes() + self.verdicts.heap_bytes()
    }
}

impl Criteria {
    pub fn keeps_all(&self) -> bool {
        self.filter.is_empty() && self.repeats == Repeats::Keep && self.sample.is_none()
    }

    /// The part of the choice that runs in parallel.
    pub fn judge(&self, batch: Batch) -> Judged {
        let (mut verdicts, mut canonical) = (Vec::new(), Vec::new());
        for run in batch.runs().filter(|_| !self.keeps_all()) {
            let size = run.origin.size;
            let mut fingerprint = |board: &[u8]| match self.repeats {
                Repeats::Keep => 0,
                Repeats::Drop => xxh3_128_with_seed(board, (size.width() << 8 | size.height()) as u64),
                Repeats::DropSymmetric => {
                    canonical.clear();
                    symmetry::append_canonical(size, board, &mut canonical);
                    xxh3_128_with_seed(&canonical, 0)
                }
            };
            verdicts.extend(
                (0..run.len()).map(|index| self.filter.accepts(&run, index).then(|| fingerprint(run.board(index)))),
            );
        }
        Judged { batch, verdicts }
    }
}

/// A board in the sample.
struct Drawn {
    origin: Origin,
    case: u64,
    move_number: u64,
    counts: Counts,
    to_move: Option<Color>,
    planes: Box<[u8]>,
}

/// The part of the choice that sees the boards in order.
pub(crate) struct Chooser<'a> {
    criteria: &'a Criteria,
    /// Many small sets, so that growing one never holds two large tables at once.
    seen: Vec<HashSet<u128>>,
    sample: Vec<Drawn>,
    random: Xoshiro256PlusPlus,
    /// The boards read, and those that passed the filter and were no repeats.
    read: u64,
    passed: u64,
}

impl<'a> Chooser<'a> {
    pub fn new(criteria: &'a Criteria) -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(criteria.seed);
        Chooser { criteria, seen: vec![HashSet::new(); 256], sample: Vec::new(), random, read: 0, passed: 0 }
    }

    /// Hands `keep` each stretch of boards that is certain to be kept.
    pub fn choose(&mut self, judged: &Judged, mut keep: impl FnMut(Run) -> Result<()>) -> Result<()> {
        let mut verdicts = judged.verdicts.iter();
        for run in judged.batch.runs() {
            self.criteria.filter.check(&run)?;
            self.read += run.len() as u64;
            let mut start = 0;
            for (index, verdict) in (0..run.len()).zip(&mut verdicts) {
                let passes = verdict.map_or(Ok(false), |fingerprint| self.is_new(fingerprint))?;
                self.passed += u64::from(passes);
                if passes && let Some(size) = self.criteria.sample {
                    self.offer(size, &run, index)?;
                }
                if !passes || self.criteria.sample.is_some() {
                    (start < index).then(|| keep(run.slice(start..index))).transpose()?;
                    start = index + 1;
                }
            }
            (start < run.len()).then(|| keep(run.slice(start..run.len()))).transpose()?;
        }
        Ok(())
    }

    /// Hands `keep` the sample, in the order of the input.
    pub fn finish(&mut self, mut keep: impl FnMut(Run) -> Result<()>) -> Result<()> {
        self.sample.sort_unstable_by_key(|drawn| drawn.case);
        self.sample.iter().try_for_each(|Drawn { origin, case, move_number, counts, to_move, planes }| {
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

    /// The boards read, and about the memory that repeats and the sample have taken.
    pub fn cost(&self) -> (u64, usize) {
        let seen: usize = self.seen.iter().map(|set| set.capacity() * 8 / 7 * (size_of::<u128>() + 1)).sum();
        let sample: usize = self.sample.iter().map(|drawn| size_of::<Drawn>() + drawn.planes.len() + 16).sum();
        (self.read, seen + sample)
    }

    fn is_new(&mut self, fingerprint: u128) -> Result<bool> {
        if self.criteria.repeats == Repeats::Keep {
            return Ok(true);
        }
        let set = &mut self.seen[fingerprint as u8 as usize];
        set.try_reserve(1)
            .map_err(|_| Error::usage("out of memory: --unique needs up to 40 bytes for each distinct board"))?;
        Ok(set.insert(fingerprint))
    }

    /// Reservoir sampling: each board that has passed is in the sample with the same chance.
    fn offer(&mut self, size: u64, run: &Run, index: usize) -> Result<()> {
        let slot = if self.passed <= size {
            self.passed - 1
        } else {
            ((u128::from(self.random.next_u64()) * u128::from(self.passed)) >> 64) as u64
        };
        if slot >= size {
            return Ok(());
        }
        let Run { origin, first_case: case, first_move: move_number, counts, planes, .. } = run.slice(index..index + 1);
        let drawn = Drawn {
            origin: origin.clone(),
            case,
            move_number,
            counts: counts[0],
            to_move: run.side_to_move(index),
            planes: planes.into(),
        };
        if let Some(earlier) = self.sample.get_mut(slot as usize) {
            *earlier = drawn;
        } else {
            self.sample
                .try_reserve(1)
                .map_err(|_| Error::usage("out of memory: --sample needs about 200 bytes for each board drawn"))?;
            self.sample.push(drawn);
        }
        Ok(())
    }
}
