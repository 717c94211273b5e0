//! `stonecount count`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::Status;
use super::reading::{ReadArgs, Reading, conclude};
use crate::batch::Batch;
use crate::board::Sides;
use crate::error::{Error, Result};
use crate::output::Destination;
use crate::pipeline::{Buffer, BufferPool, GO_ON};
use crate::reports::rows::RowFormat;
use crate::reports::summary::{Summary, Tally};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The inputs, as one run of cases; none or `-` is stdin
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The form of the results [default: by the ending of --output, else cases]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print totals instead of a result for each board
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Format {
    Cases,
    Csv,
    Jsonl,
    Json,
}

impl Format {
    /// The format asked for, or else the one that the output's name suggests.
    pub fn choose(asked: Option<Format>, output: Option<&Path>) -> Format {
        asked.or_else(|| Format::from_str(output?.extension()?.to_str()?, true).ok()).unwrap_or(Format::Cases)
    }
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let format = Format::choose(args.format, args.output.as_deref());
    let mut destination = Destination::open(args.output.as_deref())?;
    if let Some(input) = args.files.iter().find(|input| destination.is_same_file(input)) {
        return Err(Error::usage("the results would overwrite this input").in_file(input.display()));
    }
    let show_progress = args.summary || !destination.is_terminal();
    let reading = Reading { paths: &args.files, options: args.read.options(), show_progress };
    let status = if args.summary {
        let tally = Tally::default();
        let status = reading.run(&|batch| tally.add(&batch), &mut |()| GO_ON)?;
        destination.put(summary_text(&tally.finish(), format).as_bytes())?;
        status
    } else {
        match format {
            Format::Cases => write_rows(reading, RowFormat::Cases, &mut destination)?,
            Format::Csv => write_rows(reading, RowFormat::Csv, &mut destination)?,
            Format::Jsonl => write_rows(reading, RowFormat::Jsonl, &mut destination)?,
            Format::Json => write_rows(reading, RowFormat::Json, &mut destination)?,
        }
    };
    conclude(destination, status)
}

fn summary_text(summary: &Summary, format: Format) -> String {
    match format {
        Format::Cases => summary.to_text(),
        Format::Csv => summary.to_csv(),
        Format::Json | Format::Jsonl => format!("{}\n", serde_json::Value::from(summary.to_json())),
    }
}

pub(super) fn write_rows(reading: Reading, format: RowFormat, destination: &mut Destination) -> Result<Status> {
    let buffers = BufferPool::default();
    // The header names the sides, which the first board shows.
    let mut started = false;
    let render = |batch: Batch| (format.render(&batch, &buffers), batch.sides());
    let status = reading.run(&render, &mut |(rows, sides): (Buffer, Option<Sides>)| {
        let mut rows = &rows[..];
        if !started && let Some(sides) = sides {
            started = true;
            destination.put(format.header(sides).as_bytes())?;
            rows = rows.strip_prefix(b",").unwrap_or(rows);
        }
        destination.put(rows)?;
        GO_ON
    })?;
    if !started {
        destination.put(format.header(Sides::Colors).as_bytes())?;
    }
    destination.put(format.footer().as_bytes())?;
    Ok(status)
}
