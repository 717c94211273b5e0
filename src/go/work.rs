//! Runs long jobs over many records in parallel, with results that do not depend on the number of threads.

use rayon::prelude::*;

use crate::random::Random;
use crate::record::GameRecord;

/// Receives the progress of a job.
pub trait ProgressReporter: Sync {
    /// Starts a stage that has this many steps.
    fn begin(&self, stage: &str, steps: usize);
    /// Reports that one step is done.
    fn tick(&self);
}

/// The seed of a job, and the receiver of its progress.
pub struct Work<'a> {
    pub seed: u64,
    pub reporter: &'a dyn ProgressReporter,
}

impl Work<'_> {
    /// Returns the random stream for one step of a stage. The stage's name is part of the seed, so renaming a stage
    /// changes what is fitted.
    pub fn random(&self, stage: &str, step: usize) -> Random {
        Random::stream(self.seed ^ xxhash_rust::xxh3::xxh3_64(stage.as_bytes()), step as u64)
    }

    /// Returns a random sample of up to `count` of the records that are `wanted`.
    pub fn pick<'r>(
        &self,
        stage: &str,
        records: &'r [GameRecord],
        count: usize,
        wanted: impl Fn(&GameRecord) -> bool,
    ) -> Vec<&'r GameRecord> {
        let mut picked: Vec<_> = records.iter().filter(|record| wanted(record)).collect();
        self.random(stage, usize::MAX).shuffle(&mut picked);
        picked.truncate(count);
        picked
    }

    /// Runs `process` on each record in parallel, and concatenates the results in the records' order. `new_state` makes
    /// the working state that a thread reuses.
    pub fn gather<S, T: Send>(
        &self,
        stage: &str,
        records: &[&GameRecord],
        new_state: impl Fn() -> S + Sync + Send,
        process: impl Fn(&mut S, &GameRecord, &mut Random) -> Vec<T> + Sync + Send,
    ) -> Vec<T> {
        self.reporter.begin(stage, records.len());
        let process = |state: &mut S, (step, record): (usize, &&GameRecord)| {
            self.reporter.tick();
            process(state, record, &mut self.random(stage, step))
        };
        records.par_iter().enumerate().map_init(new_state, process).flatten_iter().collect()
    }
}
