//! `stonecount count`.

use std::path::PathBuf;

use super::console::Console;
use super::reading::{ReadArgs, SplitArgs, WhereArgs};
use super::summary::{DrawingArgs, SummaryWriter};
use super::{Status, one_of};
use crate::error::Result;
use crate::output::summary::Query;
use crate::{Column, TableFormat};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files, folders or archives, whose boards are numbered in one sequence; none or `-` is stdin
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The format of the results [default: by the ending of --output, else cases, or csv for chosen columns and groups]
    #[arg(long, value_parser = one_of(TableFormat::NAMED))]
    format: Option<TableFormat>,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    conditions: WhereArgs,
    /// The columns of a table [default: case,black,white,leader,file,game,move]
    ///
    /// Of a board there are also lead, stones, size, width, height, to_move, next_move, black_captures, white_captures,
    /// hash and board. Of its game there are moves, handicap, komi, rules, event, black_player, white_player, black_rank,
    /// white_rank, date, year, result, winner, won_by, margin, problems and duplicate_of.
    #[arg(long, value_name = "A,B,C", value_delimiter = ',', conflicts_with_all = ["summary", "by", "plot", "heatmap"])]
    columns: Option<Vec<Column>>,
    /// Print totals and histograms instead of a result for each board; with --split, as JSON for `stonecount merge`
    #[arg(long)]
    summary: bool,
    /// Make the summary a table of the leads for each value of these columns, as in move or year,winner; implies --summary
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    by: Vec<Column>,
    #[command(flatten)]
    drawings: DrawingArgs,
    /// Add players, ranks, date, komi and result to a table
    #[arg(long, conflicts_with_all = ["summary", "by", "plot", "heatmap"])]
    meta: bool,
    #[command(flatten)]
    split: SplitArgs,
    #[command(flatten)]
    read: ReadArgs,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let scan = args.split.apply(args.conditions.apply(args.read.scan(&args.files, console)), &args.files)?;
    let (guard, output) = (scan.guard(), args.output.as_deref());
    let format = args.format.or(output.and_then(TableFormat::by_ending));
    let query = Query { by: args.by.clone(), heatmap: args.drawings.heatmap.is_some() };
    if args.summary || args.drawings.plot.is_some() || query != Query::default() {
        let default = if scan.is_split() { TableFormat::Json } else { TableFormat::Cases };
        let mut writer = SummaryWriter::open(&guard, format.unwrap_or(default), output, &args.drawings)?;
        writer.check(&query)?;
        if scan.is_split() {
            writer.write_split(&scan.summarize_split(&query.by, query.heatmap)?)?;
        } else {
            writer.write(&scan.statistics(&query)?)?;
        }
        return console.conclude(writer.into_outputs());
    }
    let columns = Column::with_meta(args.columns.as_deref().unwrap_or(&Column::OF_COUNTS), args.meta);
    let format =
        format.unwrap_or(if args.meta || args.columns.is_some() { TableFormat::Csv } else { TableFormat::Cases });
    let mut destination = guard.open_table(output, columns.contains(&Column::Board))?;
    destination.check_terminal(format.is_text())?;
    console.hide_progress_if(destination.is_terminal());
    scan.write_table(format, &columns, &mut destination)?;
    console.conclude([destination])
}
