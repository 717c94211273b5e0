//! Game records from the command line, and long work on them.

use std::path::PathBuf;
use std::sync::Mutex;

use indicatif::ProgressBar;

use super::settings::SeedArgs;
use crate::cli::console::Console;
use crate::cli::progress;
use crate::cli::reading::{input, inputs};
use crate::cli::threads::ThreadArgs;
use crate::error::Result;
use crate::go::bulk::{GamePlace, read_records};
use crate::go::work::{ProgressReporter, Work};
use crate::output::Guard;
use crate::pipeline::lock;
use crate::{Counter, GameRecord, OnError};

/// One game of an input.
#[derive(clap::Args)]
pub(super) struct GameArgs {
    /// The input; `-` is stdin
    #[arg(value_name = "FILE")]
    pub file: PathBuf,
    /// Which game or board of the input, from 1
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    pub case: u64,
}

impl GameArgs {
    pub fn guard(&self) -> Guard {
        Guard::new().reads([&input(&self.file)])
    }
}

#[derive(clap::Args)]
pub(super) struct StudyArgs {
    /// SGF files, folders or archives
    #[arg(value_name = "GAMES", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    seed: SeedArgs,
    #[command(flatten)]
    threads: ThreadArgs,
}

/// A progress bar for each stage.
struct Bars(Mutex<ProgressBar>);

impl ProgressReporter for Bars {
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
    pub fn guard(&self) -> Guard {
        Guard::new().reads(&inputs(&self.files))
    }

    /// Reads all games and hands them to `study`. Bad ones are reported and left out.
    pub fn run<T: Send>(
        &self,
        console: &Console,
        study: impl FnOnce(&[GameRecord], &Work) -> Result<T> + Send,
    ) -> Result<T> {
        self.run_with_places(console, study).map(|(result, _)| result)
    }

    /// As [`run`](Self::run), and says where each game is from.
    pub fn run_with_places<T: Send>(
        &self,
        console: &Console,
        study: impl FnOnce(&[GameRecord], &Work) -> Result<T> + Send,
    ) -> Result<(T, Vec<GamePlace>)> {
        let scan = Counter::new().threads(self.threads.count()).scan(inputs(&self.files));
        let (records, places) = read_records(&scan.on_error(OnError::SkipGames).observer(console))?;
        let bars = Bars(Mutex::new(ProgressBar::hidden()));
        self.threads
            .run(|| study(&records, &Work { seed: self.seed.value(), reporter: &bars }))
            .map(|result| (result, places))
    }
}
