//! Long work over many records: in parallel, with a result that no thread count changes.

use rayon::prelude::*;

use crate::contest::Random;
use crate::record::GameRecord;

/// Is told how long work is getting on.
pub trait Watcher: Sync {
    fn begin(&self, stage: &str, steps: usize);
    fn tick(&self);
}

pub struct Work<'a> {
    pub seed: u64,
    pub watcher: &'a dyn Watcher,
}

impl Work<'_> {
    /// The random numbers of one step of a stage.
    pub fn random(&self, stage: &str, step: usize) -> Random {
        Random::stream(self.seed ^ xxhash_rust::xxh3::xxh3_64(stage.as_bytes()), step as u64)
    }

    /// Up to `count` of the records that are `wanted`, shuffled.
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

    /// All that `study` makes of each record, in their order. `tool` makes what a thread needs for it.
    pub fn gather<S, T: Send>(
        &self,
        stage: &str,
        records: &[&GameRecord],
        tool: impl Fn() -> S + Sync + Send,
        study: impl Fn(&mut S, &GameRecord, &mut Random) -> Vec<T> + Sync + Send,
    ) -> Vec<T> {
        self.watcher.begin(stage, records.len());
        let study = |tool: &mut S, (step, record): (usize, &&GameRecord)| {
            self.watcher.tick();
            study(tool, record, &mut self.random(stage, step))
        };
        records.par_iter().enumerate().map_init(tool, study).flatten_iter().collect()
    }
}
