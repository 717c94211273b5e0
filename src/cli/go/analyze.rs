//! `stonecount go analyze`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use rayon::prelude::*;

use super::engines::JudgeArgs;
use super::format::choose_format;
use super::records::{before_move, warn_of_game};
use super::settings::TermsArgs;
use crate::batch::Batch;
use crate::board::Color;
use crate::cli::reading::{ReadArgs, Reading, conclude};
use crate::cli::{Status, progress};
use crate::error::{Error, Result};
use crate::go::bulk::{BulkEvaluator, Found};
use crate::go::engine::{Assessment, Engine, Purpose};
use crate::go::review::assessment as view;
use crate::go::rules::parse_color;
use crate::output::Destination;

use crate::output::tables::{Cell, TableFormat, TableWriter};
use crate::pipeline::CONTINUE;

/// The boards that wait for each thread, which bounds the memory and the wait for the first row.
const BOARDS_PER_THREAD: usize = 64;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// Groups and a heat map
    Text,
    /// A heat map of one board
    Svg,
    Csv,
    Jsonl,
    Json,
    #[cfg(feature = "parquet")]
    Parquet,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Files, folders or archives, as one run of cases; none or `-` is stdin
    #[arg(value_name = "INPUT")]
    files: Vec<PathBuf>,
    /// The form of the results [default: by the ending of --output, else text for one board and csv for more]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only this board, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    case: Option<u64>,
    /// The position before this move of each record [default: the one after its last]
    #[arg(long = "move", value_name = "N", conflicts_with = "positions", value_parser = clap::value_parser!(u64).range(1..))]
    number: Option<u64>,
    /// The side to move where the input does not say [default: black]
    #[arg(long, value_name = "black|white", value_parser = parse_color)]
    to_move: Option<Color>,
    #[command(flatten)]
    terms: TermsArgs,
    #[command(flatten)]
    engine: JudgeArgs,
    #[command(flatten)]
    read: ReadArgs,
}

enum Output<'a> {
    /// The format may depend on whether a second board comes.
    Undecided(&'a mut Destination),
    Table(TableWriter<'a>),
    Pictures(&'a mut Destination, Format),
}

/// Analyses boards in parallel as they pile up, and writes the results in order.
struct Analyzer<'a> {
    engine: Box<dyn Engine>,
    pool: rayon::ThreadPool,
    asked: Option<Format>,
    output: Option<Output<'a>>,
    waiting: Vec<Found>,
    bar: indicatif::ProgressBar,
}

impl<'a> Analyzer<'a> {
    fn open(&self, destination: &'a mut Destination) -> Result<Output<'a>> {
        let format = match self.asked.unwrap_or(if self.waiting.len() == 1 { Format::Text } else { Format::Csv }) {
            Format::Svg if self.waiting.len() != 1 => {
                return Err(Error::usage("an SVG shows one board; choose it with --case"));
            }
            format @ (Format::Text | Format::Svg) => return Ok(Output::Pictures(destination, format)),
            Format::Csv => TableFormat::Csv,
            Format::Jsonl => TableFormat::Jsonl,
            Format::Json => TableFormat::Json,
            #[cfg(feature = "parquet")]
            Format::Parquet => TableFormat::Parquet,
        };
        format.check_destination(destination)?;
        TableWriter::new(format, view::COLUMNS, destination).map(Output::Table)
    }

    fn push(&mut self, board: Found) -> Result<()> {
        self.waiting.push(board);
        if self.waiting.len() < BOARDS_PER_THREAD * self.pool.current_num_threads() { Ok(()) } else { self.flush() }
    }

    fn assess_all<T: Send>(&self, render: impl Fn(&Found, &Assessment) -> T + Sync) -> Result<Vec<T>> {
        let (engine, waiting) = (&self.engine, &self.waiting);
        let assess = |engine: &mut Box<dyn Engine>, board: &Found| {
            let assessment =
                engine.assess(&board.game, Purpose::Explain).map_err(|error| error.in_file(&board.file))?;
            Ok(render(board, &assessment))
        };
        self.pool.install(|| waiting.par_iter().with_min_len(4).map_init(|| engine.fork(), assess).collect())
    }

    fn flush(&mut self) -> Result<()> {
        let mut output = match self.output.take() {
            Some(Output::Undecided(destination)) => self.open(destination)?,
            Some(output) => output,
            None => return Ok(()),
        };
        match &mut output {
            Output::Table(table) => self.assess_all(row)?.into_iter().try_for_each(|row| table.push(&row))?,
            Output::Pictures(destination, format) => {
                let in_color = destination.is_terminal() && crate::system::allows_colors();
                let pictures = self.assess_all(|board, assessment| match format {
                    Format::Svg => view::to_svg(&board.game, assessment, &board.caption()),
                    _ => view::to_text(&board.game, assessment, &board.caption(), in_color),
                })?;
                destination.put(pictures.concat().as_bytes())?;
            }
            Output::Undecided(_) => {}
        }
        self.bar.inc(self.waiting.drain(..).len() as u64);
        self.output = Some(output);
        Ok(())
    }

    fn finish(mut self) -> Result<()> {
        self.flush()?;
        if let Some(Output::Table(table)) = self.output { table.finish() } else { Ok(()) }
    }
}

fn row(board: &Found, assessment: &Assessment) -> Vec<Cell<'static>> {
    board.place_cells().into_iter().chain(view::cells(&board.game, assessment)).collect()
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let options = BulkEvaluator::reading_options(args.read.options());
    let pool = args.read.threads.pool()?;
    let reading = Reading { show_progress: false, ..Reading::new(&args.files, options) };
    let mut destination = reading.guard().reads_files(args.engine.files()).open(args.output.as_deref())?;
    let asked = choose_format(args.format, args.output.as_deref())?;
    let bar = if destination.is_terminal() { indicatif::ProgressBar::hidden() } else { progress::tally("boards") };
    let engine = args.engine.load()?;
    let mut analyzer =
        Analyzer { engine, pool, asked, output: Some(Output::Undecided(&mut destination)), waiting: Vec::new(), bar };
    let (unknowns, mut last) = (args.terms.unknowns(args.to_move), 0);
    let read = reading.run(&|batch| batch, &mut |batch: Batch| {
        for run in batch.runs() {
            last = run.first_case + run.len() as u64 - 1;
            match args.case {
                Some(case) if case > last => {}
                Some(case) => {
                    if let Some(run) = run.only(case) {
                        warn_of_game(run.origin);
                        unknowns.boards(before_move(run, args.number)?, |board| analyzer.push(board))?;
                    }
                    return Ok(ControlFlow::Break(()));
                }
                None => unknowns.boards(before_move(run, args.number)?, |board| analyzer.push(board))?,
            }
        }
        CONTINUE
    });
    // As in counting, the boards before a fault are still reported.
    if read.is_err() && !analyzer.waiting.is_empty() {
        analyzer.asked.get_or_insert(Format::Csv);
        let _ = analyzer.flush();
    }
    let status = read?;
    if let Some(case) = args.case.filter(|_| analyzer.waiting.is_empty()) {
        return Err(Error::no_such_case(case, (status == Status::Done).then_some(last)));
    }
    analyzer.finish()?;
    conclude([destination], status)
}
