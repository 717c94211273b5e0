//! Game records from the command line, and long work on them.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use indicatif::ProgressBar;

use crate::batch::Batch;
use crate::cli::reading::Reading;
use crate::cli::{Status, progress};
use crate::error::{Error, Result, plural};
use crate::go::record::Record;
use crate::go::work::{Watcher, Work};
use crate::input::{Context, Input};
use crate::options::Options;
use crate::output::Destination;
use crate::pipeline::{GO_ON, lock};

pub(super) fn with_moves(options: Options) -> Options {
    Options { meta: true, lines: true, ..options }
}

/// Game `number` of a file, from 1.
pub(super) fn one(input: Input, name: &Path, number: u64) -> Result<Record> {
    let (mut found, mut games) = (None, 0);
    Context::new(with_moves(Options { threads: 1, ..Options::default() })).run(vec![input], &|batch| batch, &mut |batch: Batch| {
        for run in batch.runs() {
            games += 1;
            let record = Record::of(run.origin).ok_or_else(|| Error::data("it holds boards, not game records").in_file(&run.origin.file))?;
            if games == number {
                found = Some(record?);
                return Ok(ControlFlow::Break(()));
            }
        }
        GO_ON
    })?;
    found.ok_or_else(|| Error::usage(format!("there is no game {number}: the input has {}", plural(games, "game"))).in_file(name.display()))
}

#[derive(clap::Args)]
pub(super) struct StudyArgs {
    /// SGF files, folders or archives
    #[arg(value_name = "GAMES", required = true)]
    files: Vec<PathBuf>,
    /// The same seed and games give the same result
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    threads: Option<u32>,
}

/// Runs `work` with this many threads for rayon, or one for each core.
pub(super) fn on_threads<T: Send>(threads: Option<u32>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let count = Options { threads: threads.unwrap_or(0) as usize, ..Options::default() }.thread_count();
    rayon::ThreadPoolBuilder::new().num_threads(count).build().map_err(std::io::Error::other)?.install(work)
}

struct Bars(Mutex<ProgressBar>);

impl Watcher for Bars {
    fn begin(&self, stage: &str, steps: usize) {
        let mut bar = lock(&self.0);
        bar.finish_and_clear();
        *bar = progress::steps(stage, steps as u64);
    }

    fn tick(&self) {
        lock(&self.0).inc(1);
    }
}

impl StudyArgs {
    fn reading(&self) -> Reading<'_> {
        Reading::new(&self.files, with_moves(Options { skip_games: true, threads: self.threads.unwrap_or(0) as usize, ..Options::default() }))
    }

    pub fn output(&self, path: Option<&Path>) -> Result<Destination> {
        self.reading().side_output(path)
    }

    /// Reads all games and hands them to `study`. Bad ones are reported and left out, with status 1.
    pub fn run<T: Send>(&self, study: impl FnOnce(&[Record], &Work) -> Result<T> + Send) -> Result<(T, Status)> {
        let (mut records, mut own_status) = (Vec::new(), Status::Done);
        let status = self.reading().run(&|batch| batch, &mut |batch: Batch| {
            for run in batch.runs() {
                match Record::of(run.origin) {
                    Some(Ok(record)) => records.push(record),
                    Some(Err(error)) => {
                        crate::cli::say(error.with_note("the game is skipped"));
                        own_status = Status::BadData;
                    }
                    None => return Err(Error::data("it holds boards, not game records").in_file(&run.origin.file)),
                }
            }
            GO_ON
        })?;
        let bars = Bars(Mutex::new(ProgressBar::hidden()));
        let result = on_threads(self.threads, || study(&records, &Work { seed: self.seed, watcher: &bars }))?;
        Ok((result, status.max(own_status)))
    }
}
