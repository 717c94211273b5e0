//! `stonecount go label`.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use super::engines::NetworkArgs;
use super::records::StudyArgs;
use super::rows_file::RowsOutputArgs;
use super::settings::parse_probability;
use crate::cli::Status;
use crate::cli::console::Console;
use crate::error::Result;
use crate::go::training::{Labelling, Trace, write_npz};
use crate::output::tables::{TableFormat, TableWriter};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    study: StudyArgs,
    #[command(flatten)]
    output: RowsOutputArgs,
    #[command(flatten)]
    network: NetworkArgs,
    /// The number of rows; each takes about 5 kB of memory until the file is written
    #[arg(long, value_name = "N", default_value_t = 50_000, value_parser = clap::value_parser!(u32).range(1..=2_000_000))]
    rows: u32,
    /// The share of rows that follow a mistake or the end of a record, and take the network's policy too
    ///
    /// Half of all rows also get another komi and other rules. At 0, each row keeps those of its record.
    #[arg(long, value_name = "SHARE", default_value_t = 0.35, value_parser = parse_probability)]
    continued: f32,
    /// The weight of the move played in the policy of a record's position; the rest is the network's policy
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, value_parser = parse_probability)]
    played: f32,
    /// Write a table that traces each row to its file, game and move; it is CSV unless FILE ends in .jsonl or .parquet
    #[arg(long, value_name = "FILE")]
    index: Option<PathBuf>,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let guard = args.study.guard().reads_files(args.network.builder().files());
    let (mut destination, mut index) = (args.output.open(&guard)?, guard.open_optional(args.index.as_deref())?);
    let labelling = Labelling {
        teacher: args.network.builder().load_network()?,
        rows: args.rows as usize,
        continued_share: args.continued.into(),
        played_weight: args.played,
    };
    let ((rows, traces), places) = args.study.run_with_places(console, |records, work| labelling.run(records, work))?;
    write_npz(&rows, &mut destination)?;
    if let Some(index) = &mut index {
        let format = args.index.as_deref().and_then(TableFormat::by_ending).unwrap_or(TableFormat::Csv);
        let mut table = TableWriter::new(format, Trace::schema(), BufWriter::new(index))?;
        for (case, trace) in (1..).zip(&traces) {
            let (file, game) = &places[trace.record];
            table.push(&trace.cells(case, file, *game))?;
        }
        table.finish()?.flush()?;
    }
    console.conclude([destination].into_iter().chain(index))
}
