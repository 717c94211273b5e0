//! `stonecount go fit`.

use std::path::PathBuf;

use super::engines::{NetworkArgs, parse_level};
use super::records::StudyArgs;
use crate::cli::console::Console;
use crate::cli::{Status, say};
use crate::error::Result;
use crate::go::classic::fit::{self, FitLimits};
use crate::go::{EngineBuilder, Level};

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    study: StudyArgs,
    /// Write the parameters to FILE, which is replaced only on success
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Fit only this level, to all the games whatever their ranks, and keep the other parameters
    #[arg(long, value_name = "N", value_parser = parse_level)]
    level: Option<Level>,
    /// With --level: the parameters to keep [default: the built-in ones]
    #[arg(long, value_name = "FILE", requires = "level")]
    params: Option<PathBuf>,
    /// The most games to judge
    #[arg(long, value_name = "N", default_value_t = 24_000, value_parser = clap::value_parser!(u32).range(10..))]
    games: u32,
    /// The generations of the genetic algorithm that fits influence and group safety
    #[arg(long, value_name = "N", default_value_t = 360, value_parser = clap::value_parser!(u32).range(1..))]
    generations: u32,
    #[command(flatten)]
    teacher: NetworkArgs,
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    // The parameters of `--params` may be replaced, since the new file keeps all but one level of them.
    let mut destination = args.study.guard().reads_files(args.teacher.builder().files()).open(Some(&args.output))?;
    let base = EngineBuilder { params: args.params.clone(), ..EngineBuilder::new() }.load_params()?;
    let teacher = args.teacher.builder().load_network()?;
    let fit_limits = FitLimits { games: args.games as usize, generations: args.generations as usize };
    let fit = args.study.run(console, |records, work| match args.level {
        Some(level) => fit::fit_level(records, &base, level, fit_limits, work),
        None => fit::fit_all(records, fit_limits, &teacher, work),
    })?;
    fit.report.iter().for_each(say);
    destination.put(fit.params.to_json().as_bytes())?;
    console.conclude([destination])
}
