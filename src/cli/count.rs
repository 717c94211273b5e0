//! `stonecount count`.

use std::path::{Path, PathBuf};

use super::console::Console;
use super::reading::{ReadArgs, SplitArgs};
use super::{Status, one_of};
use crate::error::{Error, Result};
use crate::output::plots::histogram;
use crate::output::{Destination, Guard};
use crate::{SplitSummary, Summary, TableFormat};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files, folders or archives, whose boards are numbered in one sequence; none or `-` is stdin
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The format of the results [default: by the ending of --output, else cases]
    #[arg(long, value_parser = one_of(TableFormat::NAMED))]
    format: Option<TableFormat>,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print totals and histograms instead of a result for each board; with --split, as JSON for `stonecount merge`
    #[arg(long)]
    summary: bool,
    /// Draw the summary's histograms as SVG; implies --summary
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Add players, ranks, date, komi and result to a table
    #[arg(long, conflicts_with_all = ["summary", "plot"])]
    meta: bool,
    #[command(flatten)]
    split: SplitArgs,
    #[command(flatten)]
    read: ReadArgs,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let scan = args.split.apply(args.read.scan(&args.files, console), &args.files)?;
    let (guard, output) = (scan.guard(), args.output.as_deref());
    let format = args.format.or(output.and_then(TableFormat::by_ending));
    if args.summary || args.plot.is_some() {
        let default = if args.split.is_given() { TableFormat::Json } else { TableFormat::Cases };
        let mut writer = SummaryWriter::open(&guard, format.unwrap_or(default), output, args.plot.as_deref())?;
        let (summary, of_split) = scan.summaries()?;
        writer.write(&summary, of_split.as_ref())?;
        return console.conclude(writer.outputs);
    }
    let format = format.unwrap_or(if args.meta { TableFormat::Csv } else { TableFormat::Cases });
    let mut destination = guard.open(output)?;
    destination.check_terminal(format.is_text())?;
    console.hide_progress_if(destination.is_terminal());
    scan.write_table(format, args.meta, &mut destination)?;
    console.conclude([destination])
}

/// Where and how a summary is to be written. It is checked before the long run, so that a wrong flag fails early.
pub(super) struct SummaryWriter {
    format: TableFormat,
    /// The summary's own, and then the plot's if there is one.
    pub outputs: Vec<Destination>,
}

impl SummaryWriter {
    pub fn open(guard: &Guard, format: TableFormat, output: Option<&Path>, plot: Option<&Path>) -> Result<Self> {
        if !format.is_text() {
            return Err(Error::usage("a summary is text, csv or json, not parquet"));
        }
        let outputs = [Some(guard.open(output)?), guard.open_optional(plot)?];
        Ok(SummaryWriter { format, outputs: outputs.into_iter().flatten().collect() })
    }

    pub fn write(&mut self, summary: &Summary, of_split: Option<&SplitSummary>) -> Result<()> {
        let text = match (self.format, of_split) {
            (TableFormat::Cases, _) => summary.to_text() + &histogram::to_text(summary),
            (TableFormat::Csv, _) => summary.to_csv(),
            (_, Some(of_split)) => format!("{of_split}\n"),
            (_, None) => format!("{}\n", serde_json::Value::from(summary.to_json())),
        };
        self.outputs[0].put(text.as_bytes())?;
        self.outputs[1..].iter_mut().try_for_each(|plot| plot.put(histogram::to_svg(summary).as_bytes()))
    }
}
