//! `stonecount count`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::Status;
use super::reading::{ReadArgs, Reading, conclude};
use crate::error::{Error, Result};
use crate::options::Options;
use crate::output::Destination;
use crate::pipeline::GO_ON;
use crate::reports::columns::{Column, Rows};
use crate::reports::histogram;
use crate::reports::summary::{Summary, Tally};
use crate::reports::table::{Table, TableFormat};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files, folders or archives, as one run of cases; none or `-` is stdin
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The form of the results [default: by the ending of --output, else cases]
    #[arg(long, value_enum)]
    format: Option<TableFormat>,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print totals and distributions instead of a result for each board
    #[arg(long)]
    summary: bool,
    /// Draw the summary's distributions as SVG; implies --summary
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Add players, ranks, date, komi and result to a table
    #[arg(long, conflicts_with_all = ["summary", "plot"])]
    meta: bool,
    #[command(flatten)]
    read: ReadArgs,
}

/// The format asked for, or else the one that the output's name suggests.
pub(super) fn choose_format(asked: Option<TableFormat>, output: Option<&Path>) -> Option<TableFormat> {
    asked.or_else(|| TableFormat::from_str(output?.extension()?.to_str()?, true).ok())
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let default = if args.meta { TableFormat::Csv } else { TableFormat::Cases };
    let format = choose_format(args.format, args.output.as_deref()).unwrap_or(default);
    let options = Options { meta: args.meta, ..args.read.options() };
    let reading = Reading { paths: &args.files, options, show_progress: true };
    let mut destination = reading.side_output(args.output.as_deref())?;
    if args.summary || args.plot.is_some() {
        let plot = args.plot.as_deref().map(|path| reading.side_output(Some(path))).transpose()?;
        let (write_summary, tally) = (SummaryWriter::new(format, destination, plot)?, Tally::default());
        let status = reading.run(&|batch| tally.add(&batch), &mut |()| GO_ON)?;
        return write_summary.write(&tally.finish(), status);
    }
    if args.meta && format == TableFormat::Cases {
        return Err(Error::usage("--meta adds columns to a table; pass --format csv, jsonl or parquet"));
    }
    #[cfg(feature = "parquet")]
    if format == TableFormat::Parquet && destination.is_terminal() {
        return Err(Error::usage("Parquet is not for a terminal; give -o FILE or a pipe"));
    }
    let reading = Reading { show_progress: !destination.is_terminal(), ..reading };
    let table = Table::new(format, Column::list(false, args.meta));
    let mut writer = table.writer(&mut destination);
    let render = |batch| table.render(Rows { batch, renumbered_from: None });
    let status = reading.run(&render, &mut |rendered| writer.write(rendered).and(GO_ON))?;
    writer.finish()?;
    conclude([destination], status)
}

/// Where and how a summary is to be written. It is settled before the long run.
pub(super) struct SummaryWriter {
    text: fn(&Summary) -> String,
    destination: Destination,
    plot: Option<Destination>,
}

impl SummaryWriter {
    pub fn new(format: TableFormat, destination: Destination, plot: Option<Destination>) -> Result<SummaryWriter> {
        destination.check_apart(plot.as_ref())?;
        let text = match format {
            TableFormat::Cases => Summary::to_text,
            TableFormat::Csv => Summary::to_csv,
            TableFormat::Json | TableFormat::Jsonl => {
                |summary: &Summary| format!("{}\n", serde_json::Value::from(summary.to_json()))
            }
            #[cfg(feature = "parquet")]
            TableFormat::Parquet => return Err(Error::usage("a summary is text, csv or json, not parquet")),
        };
        Ok(SummaryWriter { text, destination, plot })
    }

    pub fn write(mut self, summary: &Summary, status: Status) -> Result<Status> {
        // The plot comes first, so that a closed pipe does not lose it.
        if let Some(mut plot) = self.plot {
            plot.put(histogram::to_svg(summary).as_bytes())?;
            conclude([plot], status)?;
        }
        self.destination.put((self.text)(summary).as_bytes())?;
        conclude([self.destination], status)
    }
}
