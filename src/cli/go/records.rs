//! Game records from the command line, and long work on them.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use indicatif::ProgressBar;

use super::settings::SeedArgs;
use crate::batch::{Batch, Origin, Run};
use crate::cli::reading::{Reading, is_stdin};
use crate::cli::threads::ThreadArgs;
use crate::cli::{Status, progress, say};
use crate::dataset::{load_game, load_game_from};
use crate::error::{Error, Result, plural};
use crate::formats::records::LoadedGame;
use crate::go::bulk::{Found, Unknowns, record_of};
use crate::go::rules::refuse_long_record;
use crate::go::work::{ProgressReporter, Work};
use crate::input::{Context, Input};
use crate::output::Guard;
use crate::pipeline::{CONTINUE, lock};
use crate::record::GameRecord;
use crate::settings::{GameDetail, Options, Settings, Switches};

fn with_moves(options: Options) -> Options {
    options.switch(|switches| switches.games = GameDetail::Record)
}

fn warn(game: &LoadedGame) {
    game.warnings().into_iter().for_each(|warning| say(format_args!("warning: {warning}")));
}

/// Shows the reader's warnings about one game, for a run that stops at that game and so reports nothing itself.
pub(super) fn warn_of_game(origin: &Origin) {
    if let Some(game) = &origin.game
        && let Some(record) = game.record.clone()
    {
        warn(&LoadedGame { record, file: origin.file.clone(), number: game.number });
    }
}

fn not_records(run: &Run) -> Error {
    Error::data("it holds boards, not game records").in_file(&run.origin.file)
}

/// Turns a game's last board into the one before move `number`, if that is given.
pub(super) fn before_move(run: Run<'_>, number: Option<u64>) -> Result<Run<'_>> {
    let Some(number) = number else { return Ok(run) };
    if run.origin.game.is_none() || number > run.first_move + 1 {
        let moves = plural(run.first_move, "move");
        let error = Error::usage(format!("there is no position before move {number}: the input has {moves}"));
        return Err(run
            .origin
            .game
            .iter()
            .fold(error, |it, game| it.in_game(game.number, None))
            .in_file(&run.origin.file));
    }
    Ok(Run { first_move: number - 1, ..run })
}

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
        Guard::new().reads(&[&self.file])
    }

    /// Returns what `take` makes of the final board of the case. Only faults in that case itself are fatal.
    fn find<T: Send>(&self, take: impl Fn(Run) -> Result<T> + Sync) -> Result<T> {
        let options = with_moves(Options {
            settings: Settings { threads: 1, ..Settings::default() },
            switches: Switches { planes: true, mixed_sides: true, skip_games: self.case > 1, ..Switches::default() },
        });
        let input = if is_stdin(&self.file) { Input::stdin() } else { Input::path(&self.file) };
        let (mut found, mut last) = (None, 0);
        Context::new(options).run(vec![input], &|batch| batch, &mut |batch: Batch| {
            for run in batch.runs() {
                last = run.first_case + run.len() as u64 - 1;
                if let Some(run) = run.only(self.case) {
                    found = Some(take(run)?);
                    return Ok(ControlFlow::Break(()));
                }
            }
            CONTINUE
        })?;
        found.ok_or_else(|| Error::no_such_case(self.case, Some(last)).in_file(self.file.display()))
    }

    pub fn record(&self) -> Result<GameRecord> {
        self.load().map(|game| Arc::unwrap_or_clone(game.record))
    }

    pub fn load(&self) -> Result<LoadedGame> {
        let game = if is_stdin(&self.file) {
            load_game_from(Input::stdin(), self.case)
        } else {
            load_game(&self.file, self.case)
        }?;
        warn(&game);
        refuse_long_record(&game.record).map_err(|error| error.in_game(game.number, None).in_file(&game.file))?;
        Ok(game)
    }

    /// The position before move `number` of a record, or else the last.
    pub fn board(&self, unknowns: &Unknowns, number: Option<u64>) -> Result<Found> {
        self.find(|run| {
            warn_of_game(run.origin);
            let run = before_move(run, number)?;
            let mut found = None;
            unknowns.boards(run, |board| {
                found = Some(board);
                Ok(())
            })?;
            found.ok_or_else(|| not_records(&run))
        })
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

impl Bars {
    pub fn new() -> Bars {
        Bars(Mutex::new(ProgressBar::hidden()))
    }
}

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
    fn reading(&self) -> Reading<'_> {
        Reading::new(
            &self.files,
            with_moves(
                Options::from(Settings { threads: self.threads.count(), ..Settings::default() })
                    .switch(|switches| switches.skip_games = true),
            ),
        )
    }

    pub fn guard(&self) -> Guard {
        self.reading().guard()
    }

    /// Reads all games and hands them to `study`. Bad ones are reported and left out, with status 1.
    pub fn run<T: Send>(&self, study: impl FnOnce(&[GameRecord], &Work) -> Result<T> + Send) -> Result<(T, Status)> {
        let (mut records, mut own_status) = (Vec::new(), Status::Done);
        let status = self.reading().run(&|batch| batch, &mut |batch: Batch| {
            for run in batch.runs() {
                match record_of(run.origin) {
                    Some(Ok(record)) => records.push(record),
                    Some(Err(error)) => {
                        say(error.with_note("the game is skipped"));
                        own_status = Status::BadData;
                    }
                    None => return Err(not_records(&run)),
                }
            }
            CONTINUE
        })?;
        let bars = Bars::new();
        let result = self.threads.run(|| study(&records, &Work { seed: self.seed.seed, reporter: &bars }))?;
        Ok((result, status.max(own_status)))
    }
}
