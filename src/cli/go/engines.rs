//! The flags that choose an engine and set it up.

use std::path::PathBuf;
use std::time::Duration;

use super::settings::SeedArgs;
use crate::cli::one_of;
use crate::cli::threads::ThreadArgs;
use crate::error::{Error, Result};
use crate::go::classic::player::ValueTerm;
use crate::go::engine::Budget;
use crate::go::{EngineBuilder, EngineKind, Level, Precision};

pub(super) const SEARCH_THREADS: &str =
    "The number of threads, at most 256 [default: all cores; with --seed, one for each search, so that it repeats]";

/// The flags that name a network.
#[derive(clap::Args)]
pub(super) struct NetworkArgs {
    /// A KataGo network, .bin.gz or .txt.gz [default: the file that STONECOUNT_NETWORK names, or the built-in network]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// The numbers in which a transformer multiplies; the narrower are faster and less exact [default: f32]
    #[arg(long, value_parser = one_of(&Precision::WORDS))]
    precision: Option<Precision>,
}

impl NetworkArgs {
    pub fn builder(&self) -> EngineBuilder {
        EngineBuilder { network: self.network.clone(), precision: self.precision, ..EngineBuilder::new() }
    }
}

#[derive(clap::Args)]
struct SearchArgs {
    /// Which engine judges and plays [default: the network, with classic for unusual sizes]
    #[arg(long, value_parser = one_of(&[("network", EngineKind::Network), ("classic", EngineKind::Classic)]))]
    engine: Option<EngineKind>,
    #[command(flatten)]
    network: NetworkArgs,
    /// With a network: the visits of each search [default: 200 for a move, 20 in a review, 1 for an estimate]
    #[arg(long, value_name = "N", value_parser = parse_visits())]
    visits: Option<u32>,
    /// With a network: the longest that each search may take
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time: Option<Duration>,
}

impl SearchArgs {
    /// Adds these flags to those of the classic engine.
    fn add_to(&self, classic: EngineBuilder) -> EngineBuilder {
        let budget = Budget { visits: self.visits, time: self.time, ..Budget::default() };
        let EngineBuilder { network, precision, .. } = self.network.builder();
        EngineBuilder { kind: self.engine, network, precision, budget, ..classic }
    }
}

/// For commands that judge positions and choose no moves.
#[derive(clap::Args)]
pub(super) struct JudgeArgs {
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    seed: SeedArgs,
    #[command(flatten)]
    analyst: AnalystArgs,
}

impl JudgeArgs {
    pub fn builder(&self) -> EngineBuilder {
        EngineBuilder { seed: self.seed.seed, ..self.search.add_to(self.analyst.builder()) }
    }
}

/// For commands that choose moves.
#[derive(clap::Args)]
#[command(mut_arg("threads", |arg| arg.help(SEARCH_THREADS)))]
pub(super) struct EngineArgs {
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    pub threads: ThreadArgs,
    #[command(flatten)]
    classic: ClassicArgs,
}

impl EngineArgs {
    pub fn builder(&self, seed: Option<u64>) -> EngineBuilder {
        EngineBuilder { seed, threads: self.threads.threads, ..self.search.add_to(self.classic.builder()) }
    }
}

#[derive(clap::Args)]
struct AnalystArgs {
    /// How far the classic engine reads, 1 to 9; this is no rank [default: 5]
    #[arg(long, value_name = "N", value_parser = parse_level)]
    level: Option<Level>,
    /// The classic engine's parameters, from `go fit` [default: the built-in ones]
    #[arg(long, value_name = "FILE", help_heading = "Fitting the classic engine")]
    params: Option<PathBuf>,
}

impl AnalystArgs {
    fn builder(&self) -> EngineBuilder {
        EngineBuilder { level: self.level, params: self.params.clone(), ..EngineBuilder::new() }
    }
}

#[derive(clap::Args)]
pub(super) struct ClassicArgs {
    #[command(flatten)]
    analyst: AnalystArgs,
    /// The classic engine's pattern library, from `go learn` [default: the built-in one]
    #[arg(long, value_name = "FILE", help_heading = "Fitting the classic engine")]
    library: Option<PathBuf>,
    /// Leave this part out of the classic engine's choice of moves, to measure what it adds
    #[arg(long, value_parser = one_of(&ValueTerm::WORDS), value_name = "PART", help_heading = "Fitting the classic engine")]
    without: Option<ValueTerm>,
}

impl ClassicArgs {
    pub fn builder(&self) -> EngineBuilder {
        EngineBuilder { library: self.library.clone(), without: self.without, ..self.analyst.builder() }
    }
}

pub(super) fn parse_visits() -> impl clap::builder::TypedValueParser<Value = u32> {
    clap::value_parser!(u32).range(1..=1_000_000_000)
}

pub(super) fn parse_seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| Error::usage("expected seconds from 0.001 to 1000000"))
}

pub(super) fn parse_level(text: &str) -> Result<Level> {
    text.parse().ok().and_then(Level::new).ok_or_else(|| Error::usage("levels go from 1 to 9"))
}
