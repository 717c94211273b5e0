//! Keeps some boards or games, in their order: by conditions, then without repeats, then as a sample.

use std::collections::HashSet;

use super::criteria::{Assessed, Criteria, NO_FINGERPRINT};
use super::filter::Kinds;
use super::kept_games::KeptGames;
use super::sample::Sample;
use crate::batch::{Fault, Run};
use crate::error::{Error, Result};

pub(crate) struct Chooser {
    /// Whether games that could not be read are kept, so that a copy lists the same games as its source.
    pub keeps_skipped: bool,
    /// The fingerprints that are not kept again. In many small sets, growing one never holds two large tables at once.
    seen: Vec<HashSet<u128>>,
    sample: Option<Sample>,
    kept_games: KeptGames,
    pub kinds: Kinds,
    /// The boards read so far.
    pub read: u64,
}

impl Chooser {
    /// A sample holds the records of its boards only if the output `needs_records`.
    pub fn new(criteria: &Criteria, needs_records: bool) -> Self {
        Chooser {
            keeps_skipped: criteria.keeps_all(),
            seen: vec![HashSet::new(); 256],
            sample: criteria.sample.map(|size| Sample::new(size, criteria.seed, needs_records)),
            kept_games: KeptGames::default(),
            kinds: Kinds::default(),
            read: 0,
        }
    }

    /// Makes sure that these boards or games are not kept.
    pub fn exclude(&mut self, criteria: &Criteria, assessed: Assessed) -> Result<()> {
        assessed
            .verdicts?
            .into_iter()
            .flatten()
            .try_for_each(|fingerprint| self.insert(criteria, fingerprint).map(drop))
    }

    /// Hands `keep` each stretch of boards that is certain to be kept. A skipped game comes as a run of no boards.
    ///
    /// It takes the warnings of all other games out of `faults`.
    pub fn choose(
        &mut self,
        criteria: &Criteria,
        assessed: Assessed,
        faults: &mut Vec<Fault>,
        mut keep: impl FnMut(Run) -> Result<()>,
    ) -> Result<()> {
        let mut verdicts = &assessed.verdicts?[..];
        self.kinds.add(assessed.kinds);
        self.read += assessed.batch.cases();
        for run in assessed.batch.runs() {
            if run.len() == 0 {
                if self.keeps_skipped
                    && criteria.whole_games
                    && run.origin.record().is_some_and(|record| record.is_skipped)
                {
                    keep(run)?;
                }
            } else if criteria.keeps_all() {
                keep(run)?;
            } else {
                self.choose_boards(criteria, run, verdicts.split_off(..run.len()).unwrap_or_default(), &mut keep)?;
            }
        }
        if let Some(sample) = &mut self.sample {
            sample.hold_warnings(faults);
        } else if !criteria.keeps_all() {
            self.kept_games.sift(faults);
        }
        Ok(())
    }

    /// Returns the warnings of the games that the sample has drawn from.
    pub fn sample_warnings(&mut self) -> impl Iterator<Item = Error> {
        self.sample.iter_mut().flat_map(Sample::take_warnings).map(|fault| fault.error)
    }

    /// Hands `keep` the sample.
    pub fn finish(&mut self, keep: impl FnMut(Run) -> Result<()>) -> Result<()> {
        self.sample.as_mut().map_or(Ok(()), |sample| sample.finish(keep))
    }

    /// About the memory that repeats and the sample have taken.
    pub fn heap_bytes(&self) -> usize {
        let seen: usize = self.seen.iter().map(|set| set.capacity() * 8 / 7 * (size_of::<u128>() + 1)).sum();
        seen + self.sample.as_ref().map_or(0, Sample::heap_bytes)
    }

    fn choose_boards(
        &mut self,
        criteria: &Criteria,
        run: Run,
        verdicts: &[Option<u128>],
        mut keep: impl FnMut(Run) -> Result<()>,
    ) -> Result<()> {
        let mut start = 0;
        for (index, &verdict) in verdicts.iter().enumerate() {
            let passes = match verdict {
                Some(NO_FINGERPRINT) => true,
                Some(fingerprint) if criteria.unique => self.insert(criteria, fingerprint)?,
                Some(fingerprint) => !self.seen[fingerprint as u8 as usize].contains(&fingerprint),
                None => false,
            };
            if passes && let Some(sample) = &mut self.sample {
                sample.offer(&run, index)?;
            } else if passes {
                self.kept_games.add(run.origin);
            }
            if !passes || self.sample.is_some() {
                (start < index).then(|| keep(run.slice(start..index))).transpose()?;
                start = index + 1;
            }
        }
        if start < run.len() { keep(run.slice(start..run.len())) } else { Ok(()) }
    }

    /// Returns whether the fingerprint is new.
    fn insert(&mut self, criteria: &Criteria, fingerprint: u128) -> Result<bool> {
        let (set, noun) = (&mut self.seen[fingerprint as u8 as usize], criteria.noun());
        set.try_reserve(1).map_err(|_| {
            Error::usage(format!("out of memory: dropping repeats takes up to 40 bytes for each distinct {noun}"))
        })?;
        Ok(set.insert(fingerprint))
    }
}
