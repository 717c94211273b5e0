//! `stonecount go learn-solver`.

use std::path::PathBuf;

use super::records::StudyArgs;
use crate::cli::Status;
use crate::cli::console::Console;
use crate::error::Result;
use crate::go::solver::training::learn_policy;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    study: StudyArgs,
    /// Write the weights to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// How often to prove problems and learn from the proofs
    #[arg(long, value_name = "N", default_value_t = 9, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// The games that the last round takes its problems from
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let mut destination = args.study.guard().open(Some(&args.output))?;
    let weights = args
        .study
        .run(console, |records, work| Ok(learn_policy(records, args.rounds.into(), args.games as usize, work)))?;
    destination.put(&weights)?;
    console.conclude([destination])
}
