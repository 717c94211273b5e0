//! The flags that choose an engine and set it up.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::settings::SeedArgs;
use crate::cli::threads::ThreadArgs;
use crate::error::{Error, Result};
use crate::go::classic::player::ValueTerm;
use crate::go::classic::{Analyst, Level, Library, Params, Player};
use crate::go::combined::Combined;
use crate::go::engine::Engine;
use crate::go::network::Network;
use crate::go::search::{Budget, NetworkEngine, Search};

/// The variable that names a network where `--network` does not.
const NETWORK_VARIABLE: &str = "STONECOUNT_NETWORK";
/// The built-in network has seen no smaller board.
const MIN_TRAINED_SIDE: usize = 9;

/// The flag that names a network.
#[derive(clap::Args)]
pub(super) struct NetworkArgs {
    /// A KataGo network, .bin.gz or .txt.gz [default: the file that STONECOUNT_NETWORK names, or the built-in network]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
}

impl NetworkArgs {
    pub fn path(&self) -> Option<PathBuf> {
        self.network
            .clone()
            .or_else(|| std::env::var_os(NETWORK_VARIABLE).filter(|it| !it.is_empty()).map(PathBuf::from))
    }

    pub fn load(&self) -> Result<Arc<Network>> {
        Network::load_or_built_in(self.path().as_deref()).map(Arc::new)
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum EngineKind {
    /// A neural network with tree search
    Network,
    /// Influence, capture search, shapes and playouts
    Classic,
}

#[derive(clap::Args)]
struct SearchArgs {
    /// Which engine judges and plays [default: the network, with classic for dead stones and unusual sizes]
    #[arg(long, value_enum)]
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
    fn has_limits(&self) -> bool {
        self.visits.is_some() || self.time.is_some()
    }

    fn asks_for_network(&self) -> bool {
        self.has_limits() || self.network.network.is_some() || self.engine == Some(EngineKind::Network)
    }

    /// The classic engine's flags choose it, even where the variable names a network.
    fn load(&self, classic: Player, has_classic_flags: bool, threads: usize) -> Result<Box<dyn Engine>> {
        let wants_classic = has_classic_flags || self.engine == Some(EngineKind::Classic);
        if wants_classic && self.asks_for_network() {
            return Err(Error::usage(
                "--level, --params, --library and --without are for --engine classic, and --network, --visits and \
                 --time for --engine network; give only one kind",
            ));
        } else if wants_classic {
            return Ok(Box::new(classic));
        }
        let search = Search::new(&self.network.load()?, threads, classic.seed);
        let network = NetworkEngine { search, budget: Budget { visits: self.visits, time: self.time } };
        let is_chosen = self.engine.is_some() || self.network.path().is_some();
        let min_side = if is_chosen || self.has_limits() { 0 } else { MIN_TRAINED_SIDE };
        Ok(Box::new(Combined { network, classic, min_side, classic_counts: !is_chosen }))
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
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.analyst.params.clone().into_iter().chain(self.search.network.path())
    }

    pub fn load(&self) -> Result<Box<dyn Engine>> {
        let classic = Player::new(self.analyst.analyst()?, Library::default(), self.seed.seed);
        self.search.load(classic, self.analyst.is_given(), 1)
    }
}

/// For commands that choose moves.
#[derive(clap::Args)]
pub(super) struct EngineArgs {
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    pub threads: ThreadArgs,
    #[command(flatten)]
    classic: ClassicArgs,
}

impl EngineArgs {
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.classic.files().cloned().chain(self.search.network.path())
    }

    pub fn load(&self, seed: u64) -> Result<Box<dyn Engine>> {
        let ClassicArgs { analyst, library, without } = &self.classic;
        let has_classic_flags = analyst.is_given() || library.is_some() || without.is_some();
        // Several threads in one tree choose other moves from run to run, and a plain command must repeat by its seed.
        let is_plain =
            !self.threads.is_given() && !self.search.asks_for_network() && self.search.network.path().is_none();
        let threads = if is_plain { 1 } else { self.threads.count() };
        self.search.load(self.classic.player(seed)?, has_classic_flags, threads)
    }
}

#[derive(clap::Args)]
struct AnalystArgs {
    /// The classic engine's playing strength, 1 to 9; it also judges as players of that dan rank would [default: 5]
    #[arg(long, value_name = "N", value_parser = parse_level)]
    level: Option<Level>,
    /// The classic engine's parameters, from `go fit` [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
}

impl AnalystArgs {
    fn is_given(&self) -> bool {
        self.level.is_some() || self.params.is_some()
    }

    fn analyst(&self) -> Result<Analyst> {
        Ok(Analyst::new(load_params(self.params.as_deref())?, self.level.unwrap_or_default()))
    }
}

#[derive(clap::Args)]
pub(super) struct ClassicArgs {
    #[command(flatten)]
    analyst: AnalystArgs,
    /// The classic engine's pattern library, from `go learn` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// Leave this part out of the classic engine's choice of moves, to measure what it adds
    #[arg(long, value_enum, value_name = "PART")]
    without: Option<ValueTerm>,
}

impl ClassicArgs {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.analyst.params.iter().chain(&self.library)
    }

    pub fn player(&self, seed: u64) -> Result<Player> {
        let library = self.library.as_deref().map(load_library).transpose()?;
        Ok(Player { without: self.without, ..Player::new(self.analyst.analyst()?, library.unwrap_or_default(), seed) })
    }
}

pub(super) fn parse_visits() -> impl clap::builder::TypedValueParser<Value = u32> {
    clap::value_parser!(u32).range(1..=1_000_000_000)
}

fn parse_seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| Error::usage("expected seconds from 0.001 to 1000000"))
}

pub(super) fn parse_level(text: &str) -> Result<Level> {
    text.parse().ok().and_then(Level::new).ok_or_else(|| Error::usage("levels go from 1 to 9"))
}

/// Without a path, returns the built-in parameters.
pub(super) fn load_params(path: Option<&Path>) -> Result<Params> {
    path.map_or_else(|| Ok(Params::default()), |path| load(path, Params::MAX_BYTES, Params::from_bytes))
}

pub(super) fn load_library(path: &Path) -> Result<Library> {
    load(path, Library::MAX_BYTES, Library::from_bytes)
}

/// Reads a whole file of at most `limit` bytes, and parses it.
fn load<T>(path: &Path, limit: u64, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let read = || {
        let mut bytes = Vec::new();
        if File::open(path)?.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            return Err(Error::data(format!("the file is over {} MiB, which is too large for its kind", limit >> 20)));
        }
        parse(&bytes)
    };
    read().map_err(|error| error.in_file(path.display()))
}
