//! `stonecount go label`.

use super::engines::NetworkArgs;
use super::records::StudyArgs;
use super::rows_file::RowsOutputArgs;
use super::settings::parse_probability;
use crate::cli::Status;
use crate::cli::console::Console;
use crate::error::Result;
use crate::go::training::{Labelling, write_npz};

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
    #[arg(long, value_name = "SHARE", default_value_t = 0.35, value_parser = parse_probability)]
    continued: f32,
    /// The weight of the move played in the policy of a record's position; the rest is the network's policy
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, value_parser = parse_probability)]
    played: f32,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let mut destination = args.output.open(&args.study.guard().reads_files(args.network.builder().files()))?;
    let labelling = Labelling {
        teacher: args.network.builder().load_network()?,
        rows: args.rows as usize,
        continued_share: args.continued.into(),
        played_weight: args.played,
    };
    let rows = args.study.run(console, |records, work| labelling.run(records, work))?;
    write_npz(&rows, &mut destination)?;
    console.conclude([destination])
}
