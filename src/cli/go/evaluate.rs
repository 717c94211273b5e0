//! `stonecount go evaluate`.

use std::path::PathBuf;

use super::engines::{NetworkArgs, parse_visits};
use super::format::choose_format;
use super::settings::{SeedArgs, TermsArgs};
use crate::batch::Batch;
use crate::board::Color;
use crate::cli::reading::{ReadArgs, Reading, SplitArgs, conclude};
use crate::cli::{Status, progress, say};
use crate::error::Result;
use crate::go::bulk::{BulkEvaluator, Evaluated};
use crate::go::rules::parse_color;
use crate::output::tables::{TableFormat, TableWriter};
use crate::pipeline::CONTINUE;
use crate::splits::Split;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Files, folders or archives, as one run of cases; none or `-` is stdin
    #[arg(value_name = "INPUT")]
    files: Vec<PathBuf>,
    /// The format of the table [default: by the ending of --output, else csv]
    #[arg(long, value_enum)]
    format: Option<TableFormat>,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Add players, ranks, date and result
    #[arg(long)]
    meta: bool,
    #[command(flatten)]
    split: SplitArgs,
    #[command(flatten)]
    network: NetworkArgs,
    /// The visits of each board's search; 1 is the network's own answer
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = parse_visits())]
    visits: u32,
    #[command(flatten)]
    seed: SeedArgs,
    /// The side to move where the input does not say [default: black]
    #[arg(long, value_name = "black|white", value_parser = parse_color)]
    to_move: Option<Color>,
    #[command(flatten)]
    terms: TermsArgs,
    #[command(flatten)]
    read: ReadArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let (split, paths) = args.split.resolve(&args.files)?;
    split.as_ref().map(Split::require_numbers).transpose()?;
    let options = BulkEvaluator::reading_options(args.read.options());
    let reading = Reading { show_progress: false, split: split.as_ref(), ..Reading::new(&paths, options) };
    let mut destination = reading.guard().reads_files(args.network.path()).open(args.output.as_deref())?;
    let format = choose_format(args.format, args.output.as_deref())?.unwrap_or(TableFormat::Csv);
    format.check_destination(&destination)?;
    let mut evaluator =
        BulkEvaluator::new(&args.network.load()?, args.visits, args.read.threads.count(), args.seed.seed)?;
    let bar = if destination.is_terminal() { indicatif::ProgressBar::hidden() } else { progress::tally("boards") };
    let mut table = TableWriter::new(format, &Evaluated::columns(args.meta), &mut destination)?;

    // The boards of one game or file share their size, and so one message serves them all.
    let mut last_refused = None;
    let mut write = |rows: Vec<Evaluated>| {
        for row in &rows {
            let source = || (row.board.file.clone(), row.board.in_game.map(|[game, _]| game));
            if let Err(error) = &row.result
                && last_refused.replace(source()) != Some(source())
            {
                bar.suspend(|| say(format_args!("{error}; such boards get empty cells")));
            }
            table.push(&row.cells(args.meta))?;
        }
        bar.inc(rows.len() as u64);
        Ok(())
    };
    let unknowns = args.terms.unknowns(args.to_move);
    let read = reading.run(&|batch| batch, &mut |batch: Batch| {
        batch.runs().try_for_each(|run| unknowns.boards(run, |board| write(evaluator.push(board)?))).and(CONTINUE)
    });
    // As in counting, the boards before a fault are still reported.
    let written = evaluator.flush().and_then(write);
    let status = read?.max(if last_refused.is_some() { Status::BadData } else { Status::Done });
    written.and_then(|()| table.finish())?;
    conclude([destination], status)
}
