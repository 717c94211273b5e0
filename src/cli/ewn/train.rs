//! `stonecount ewn train`.

use std::path::PathBuf;
use std::time::Instant;

use crate::cli::threads::ThreadArgs;
use crate::cli::{Status, deliver, progress, say};
use crate::error::{Error, Result, printable};
use crate::ewn::networks::weights::{self, Network};
use crate::ewn::train::{self, Trained, TrainingPlan};
use crate::output::Guard;

const NEEDS_FEATURE: &str = "training the CNN needs a build with `--features ewn-train`";

// The numbers of self-play games that the shipped weights were trained on.
const DENSE_GAMES: u64 = 4_000_000;
const NTUPLE_GAMES: u64 = 10_000_000;
#[cfg(feature = "ewn-train")]
const CNN_GAMES: u64 = 400_000;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Kind {
    /// The evaluation function of the player `best`
    Dense,
    /// The evaluation function of the player `ntuple`
    Ntuple,
    /// The network of `cnn` and `mcts-cnn`. It learns from the dense network in DIR, or else the shipped one
    Cnn,
}

#[derive(clap::Args)]
pub(super) struct Args {
    /// The networks to train [default: all]
    #[arg(long, value_enum, value_name = "NAME", value_delimiter = ',')]
    network: Vec<Kind>,
    /// The folder for the weights
    #[arg(short, long, value_name = "DIR", default_value = "ewn-weights")]
    output: PathBuf,
    /// The number of self-play games for each network [default: as many as for the shipped weights]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// The seed of the training; the same seed gives the same weights
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let wanted = |kind| args.network.is_empty() || args.network.contains(&kind);
    if !cfg!(feature = "ewn-train") && args.network.contains(&Kind::Cnn) {
        return Err(Error::usage(NEEDS_FEATURE));
    } else if !cfg!(feature = "ewn-train") && wanted(Kind::Cnn) {
        say(format_args!("{NEEDS_FEATURE}; making the other two networks"));
    }
    std::fs::create_dir_all(&args.output).map_err(|error| Error::from(error).in_file(args.output.display()))?;
    args.threads.run(|| {
        if wanted(Kind::Dense) {
            train_and_save(args, DENSE_GAMES, |plan, on_progress| Ok(train::dense(plan, on_progress)))?;
        }
        if wanted(Kind::Ntuple) {
            train_and_save(args, NTUPLE_GAMES, |plan, on_progress| Ok(train::ntuple(plan, on_progress)))?;
        }
        #[cfg(feature = "ewn-train")]
        if wanted(Kind::Cnn) {
            let teacher = crate::ewn::networks::Networks::found_in(&args.output)?.dense();
            train_and_save(args, CNN_GAMES, |plan, on_progress| train::cnn(plan, &teacher, on_progress))?;
        }
        Ok(Status::Done)
    })
}

fn train_and_save<N: Network>(
    args: &Args,
    default_games: u64,
    train: impl FnOnce(TrainingPlan, &dyn Fn(u64)) -> Result<Trained<N>>,
) -> Result<Status> {
    let (path, games) = (args.output.join(N::FILE), args.games.unwrap_or(default_games));
    let guard = Guard::new();
    let (destination, out, start) = (guard.open(Some(&path))?, guard.stdout()?, Instant::now());
    let bar = progress::steps(N::FILE, games);
    let Trained { network, error } = train(TrainingPlan { games, seed: args.seed }, &|games| bar.inc(games))?;
    drop(bar);
    let (file, seconds) = (weights::to_file(&network), start.elapsed().as_secs());
    let name = printable(destination.name());
    let report = format!("{name}: {} bytes, {games} games in {seconds} s, final error {error:.4}\n", file.len());
    deliver(destination, file)?;
    deliver(out, report)
}
