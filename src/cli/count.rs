//! `stonecount count`.

use std::path::PathBuf;

use super::Status;
use super::reading::{Findings, ReadArgs, Reading, SplitArgs, conclude};
use crate::error::{Error, Result};
use crate::output::Destination;
use crate::output::plots::histogram;
use crate::output::summary::{Summary, Tally};
use crate::output::tables::TableFormat;
use crate::output::tables::columns::{Column, Rows};
use crate::output::tables::table::Table;
use crate::pipeline::CONTINUE;
use crate::settings::GameDetail;
use crate::splits::{Split, SplitSummary};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files, folders or archives, whose boards are numbered in one sequence; none or `-` is stdin
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The format of the results [default: by the ending of --output, else cases]
    #[arg(long, value_enum)]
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

pub(super) fn run(args: &Args) -> Result<Status> {
    let summarizes = args.summary || args.plot.is_some();
    let (split, paths) = args.split.resolve(&args.files)?;
    let default = match &split {
        Some(_) if summarizes => TableFormat::Json,
        _ if args.meta => TableFormat::Csv,
        _ => TableFormat::Cases,
    };
    let format = TableFormat::choose(args.format, args.output.as_deref()).unwrap_or(default);
    let reading = Reading {
        split: split.as_ref(),
        ..Reading::new(
            &paths,
            args.read.options().switch(|switches| {
                (switches.games, switches.totals_only) = (GameDetail::info_if(args.meta), summarizes)
            }),
        )
    };
    let guard = reading.guard();
    let mut destination = guard.open(args.output.as_deref())?;
    if summarizes {
        let plot = guard.open_optional(args.plot.as_deref())?;
        let (writer, tally) = (SummaryWriter::new(format, destination, plot)?, Tally::default());
        let Findings { status, inventory, skipped_games } =
            reading.run_with_findings(&|batch| tally.add(&batch), &mut |()| CONTINUE)?;
        let summary = tally.finish();
        let of_split = split.map(|split| SplitSummary {
            split,
            summary: summary.clone(),
            skipped_games,
            has_data: inventory.has_data(),
        });
        return writer.write(&summary, of_split.as_ref(), status);
    }
    split.as_ref().map(Split::require_numbers).transpose()?;
    if args.meta && format == TableFormat::Cases {
        return Err(Error::usage("--meta adds columns to a table; pass --format csv, jsonl or parquet"));
    }
    format.check_destination(&destination)?;
    let reading = Reading { show_progress: !destination.is_terminal(), ..reading };
    let table = Table::new(format, Column::list(false, args.meta));
    let mut writer = table.writer(&mut destination);
    let render = |batch| table.render(Rows { batch, renumbered_from: None });
    let status = reading.run(&render, &mut |rendered| writer.write(rendered).and(CONTINUE))?;
    writer.finish()?;
    conclude([destination], status)
}

/// Where and how a summary is to be written. It is checked before the long run, so that a wrong flag fails early.
pub(super) struct SummaryWriter {
    format: TableFormat,
    destination: Destination,
    plot: Option<Destination>,
}

impl SummaryWriter {
    pub fn new(format: TableFormat, destination: Destination, plot: Option<Destination>) -> Result<SummaryWriter> {
        SummaryWriter::check_format(format)?;
        Ok(SummaryWriter { format, destination, plot })
    }

    pub fn check_format(format: TableFormat) -> Result<()> {
        if format.is_text() { Ok(()) } else { Err(Error::usage("a summary is text, csv or json, not parquet")) }
    }

    pub fn write(mut self, summary: &Summary, of_split: Option<&SplitSummary>, status: Status) -> Result<Status> {
        // The plot comes first, so that a closed pipe does not lose it.
        if let Some(mut plot) = self.plot {
            plot.put(histogram::to_svg(summary).as_bytes())?;
            conclude([plot], status)?;
        }
        let text = match (self.format, of_split) {
            (TableFormat::Cases, _) => summary.to_text() + &histogram::to_text(summary),
            (TableFormat::Csv, _) => summary.to_csv(),
            (_, Some(of_split)) => format!("{of_split}\n"),
            (_, None) => format!("{}\n", serde_json::Value::from(summary.to_json())),
        };
        self.destination.put(text.as_bytes())?;
        conclude([self.destination], status)
    }
}
