//! `stonecount go evaluate`.

use std::path::PathBuf;

use super::engines::{NetworkArgs, parse_visits};
use super::format::refuse_other_ending;
use super::settings::{SeedArgs, TermsArgs};
use crate::board::Color;
use crate::cli::console::Console;
use crate::cli::reading::{ReadArgs, SplitArgs, WhereArgs};
use crate::cli::{Status, one_of};
use crate::error::Result;
use crate::go::rules::parse_color;
use crate::go::{EvaluateOptions, EvaluationColumn, LeftToClassic, evaluate};
use crate::output::tables::{Column, TableFormat, TableWriter};

/// The judge's cases have no columns.
const FORMATS: &[(&str, TableFormat)] = TableFormat::NAMED.split_at(1).1;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Files, folders or archives, as one run of cases; none or `-` is stdin
    #[arg(value_name = "INPUT")]
    files: Vec<PathBuf>,
    /// The format of the table [default: by the ending of --output, else csv]
    #[arg(long, value_parser = one_of(FORMATS))]
    format: Option<TableFormat>,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    conditions: WhereArgs,
    /// The columns [default: case,file,game,move,to_move,komi,lead,win_probability,best_move]
    ///
    /// There are also ownership, policy and those of `count --columns`. Here lead is the engine's, in points; in --where
    /// it counts stones.
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    columns: Option<Vec<EvaluationColumn>>,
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
    /// The side to move where the input does not say [default: the mean of both]
    #[arg(long, value_name = "black|white", value_parser = parse_color)]
    to_move: Option<Color>,
    #[command(flatten)]
    terms: TermsArgs,
    #[command(flatten)]
    read: ReadArgs,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let scan = args.split.apply(args.conditions.apply(args.read.scan(&args.files, console)), &args.files)?;
    scan.require_numbers()?;
    let builder = args.network.builder().visits(args.visits).seed(args.seed.value());
    let output = args.output.as_deref();
    let columns = EvaluationColumn::with_meta(args.columns.as_deref().unwrap_or(&EvaluationColumn::DEFAULT), args.meta);
    let has_boards = columns.contains(&EvaluationColumn::Input(Column::Board));
    let mut destination = scan.guard().reads_files(builder.files()).open_table(output, has_boards)?;
    let format = args.format.or(output.and_then(TableFormat::by_ending));
    if format.is_none() {
        refuse_other_ending(output, FORMATS.iter().map(|(name, _)| name.to_string()))?;
    }
    let format = format.unwrap_or(TableFormat::Csv);
    destination.check_terminal(format.is_text())?;
    let (engine, bar) = (builder.left_to_classic(LeftToClassic::Nothing).build()?, console.count_boards(&destination));
    let mut table = TableWriter::new(format, EvaluationColumn::schema(&columns), &mut destination)?;
    evaluate(
        &scan,
        &*engine,
        EvaluateOptions::default().defaults(args.terms.defaults(args.to_move)).columns(&columns),
        |row| {
            bar.inc(1);
            table.push(&row.cells)
        },
    )?;
    table.finish()?;
    console.conclude([destination])
}
