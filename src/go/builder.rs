//! Chooses an engine and sets it up.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use xxhash_rust::xxh3::Xxh3;

use super::classic::player::ValueTerm;
use super::classic::{Analyst, Level, Library, Params, Player};
use super::combined::{Combined, LeftToClassic};
use super::engine::{Budget, Engine};
use super::network::{Network, Precision};
use super::search::{NetworkEngine, Search};
use crate::error::{Error, Result, message, setting, setting_with};
use crate::system::threads::thread_count;

/// The variable that names a network where the caller does not.
const NETWORK_VARIABLE: &str = "STONECOUNT_NETWORK";

/// The kinds of engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineKind {
    /// A neural network with tree search.
    Network,
    /// Influence, capture search, shapes and playouts.
    Classic,
}

/// Chooses an engine, as the flags of `stonecount go` do. A setting of one kind of engine selects that kind.
///
/// The default is the network that `STONECOUNT_NETWORK` names, or else the built-in one.
#[derive(Clone, Default)]
#[must_use]
pub struct EngineBuilder {
    pub(crate) kind: Option<EngineKind>,
    pub(crate) network: Option<PathBuf>,
    /// A network that is loaded already, and stands in for the file.
    pub(crate) loaded: Option<Arc<Network>>,
    pub(crate) precision: Option<Precision>,
    pub(crate) budget: Budget,
    pub(crate) left_to_classic: Option<LeftToClassic>,
    pub(crate) level: Option<Level>,
    pub(crate) params: Option<PathBuf>,
    pub(crate) library: Option<PathBuf>,
    /// A part that the classic engine leaves out, to measure what it adds.
    pub(crate) without: Option<ValueTerm>,
    pub(crate) seed: Option<u64>,
    pub(crate) threads: Option<usize>,
}

impl EngineBuilder {
    pub(crate) const DEFAULT_SEED: u64 = 1;

    /// The default engine.
    pub fn new() -> Self {
        Self::default()
    }

    /// Selects a kind of engine.
    pub fn kind(self, kind: EngineKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Names a KataGo network, `.bin.gz` or `.txt.gz`.
    pub fn network(self, path: impl Into<PathBuf>) -> Self {
        Self { network: Some(path.into()), ..self }
    }

    /// Sets the numbers in which a transformer multiplies. [`EngineBuilder::build`] fails if the CPU lacks them.
    pub fn precision(self, precision: Precision) -> Self {
        Self { precision: Some(precision), ..self }
    }

    /// Sets the visits of each search. The default is 200 for a move, 20 in a review, and 1 for an estimate.
    pub fn visits(mut self, visits: u32) -> Self {
        self.budget.visits = Some(visits.max(1));
        self
    }

    /// Sets the longest that each search may take.
    pub fn time(mut self, time: Duration) -> Self {
        self.budget.time = Some(time);
        self
    }

    /// Sets what the network leaves to the classic engine.
    ///
    /// By default a network that was chosen, or whose search is limited, leaves only large boards. The built-in one also
    /// leaves small ones.
    pub fn left_to_classic(self, parts: LeftToClassic) -> Self {
        Self { left_to_classic: Some(parts), ..self }
    }

    /// Sets the classic engine's strength.
    pub fn level(self, level: Level) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Names the classic engine's parameters, from `stonecount go fit`.
    pub fn params(self, path: impl Into<PathBuf>) -> Self {
        Self { params: Some(path.into()), ..self }
    }

    /// Names the classic engine's pattern library, from `stonecount go learn`.
    pub fn library(self, path: impl Into<PathBuf>) -> Self {
        Self { library: Some(path.into()), ..self }
    }

    /// Sets the seed. Unless the threads are set too, a search then keeps to one thread, so that the seed repeats a game.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Sets the threads that share one search. 0 stands for all cores, which is the default without a seed.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Loads the files, and makes the engine.
    pub fn build(&self) -> Result<Box<dyn Engine>> {
        let has_limits = self.budget.visits.is_some() || self.budget.time.is_some();
        let names_network = self.network.is_some() || self.kind == Some(EngineKind::Network);
        // The classic engine's settings choose it, even where the variable names a network.
        let files = self.params.is_some() || self.library.is_some();
        if files || self.level.is_some() || self.without.is_some() || self.kind == Some(EngineKind::Classic) {
            return if has_limits || names_network || self.precision.is_some() {
                Err(two_kinds())
            } else {
                let network =
                    NetworkEngine::new(self.search(&Arc::new(Network::load_or_built_in(None)?), 1), self.budget);
                Ok(Box::new(Combined {
                    network,
                    classic: self.classic()?,
                    left_to_classic: LeftToClassic::AllButCounts,
                }))
            };
        }
        let network = NetworkEngine::new(self.search(&self.load_network()?, self.search_threads()), self.budget);
        let is_chosen = names_network || self.network_path().is_some() || has_limits;
        let usual = if is_chosen { LeftToClassic::LargeBoards } else { LeftToClassic::SmallBoards };
        let left_to_classic = self.left_to_classic.unwrap_or(usual);
        if left_to_classic == LeftToClassic::Nothing {
            return Ok(Box::new(network));
        }
        Ok(Box::new(Combined { network, classic: self.classic()?, left_to_classic }))
    }

    /// The files that the engine is made from.
    pub fn files(&self) -> Vec<PathBuf> {
        [self.params.clone(), self.library.clone(), self.network_path()].into_iter().flatten().collect()
    }

    /// A hash of all that the engine's judgments depend on.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> Result<u64> {
        let EngineBuilder { kind, precision, budget, left_to_classic, level, without, seed, .. } = self;
        let settings = (kind, precision, budget, left_to_classic, level, without, seed);
        let mut hasher = Xxh3::new();
        hasher.update(format!("{} {settings:?}", env!("CARGO_PKG_VERSION")).as_bytes());
        for path in self.files() {
            hasher.update(&std::fs::read(&path).map_err(|error| Error::from(error).in_file(path.display()))?);
        }
        Ok(hasher.digest())
    }

    /// Several threads in one tree choose other moves from run to run.
    pub(crate) fn search_threads(&self) -> usize {
        thread_count(self.threads.unwrap_or(usize::from(self.seed.is_some())))
    }

    pub(crate) fn search(&self, network: &Arc<Network>, threads: usize) -> Search {
        Search::new(network, threads, self.seed.unwrap_or(Self::DEFAULT_SEED))
    }

    fn network_path(&self) -> Option<PathBuf> {
        let named = || std::env::var_os(NETWORK_VARIABLE).filter(|it| !it.is_empty()).map(PathBuf::from);
        self.network.clone().or_else(named)
    }

    pub(crate) fn load_network(&self) -> Result<Arc<Network>> {
        let load = || {
            Network::load_or_built_in(self.network_path().as_deref())?
                .with_precision(self.precision.unwrap_or_default())
        };
        self.loaded.clone().map_or_else(|| load().map(Arc::new), Ok)
    }

    pub(crate) fn load_params(&self) -> Result<Params> {
        load(self.params.as_deref(), Params::MAX_BYTES, Params::from_bytes)
    }

    pub(crate) fn load_library(&self) -> Result<Library> {
        load(self.library.as_deref(), Library::MAX_BYTES, Library::from_bytes)
    }

    pub(crate) fn classic(&self) -> Result<Player> {
        let analyst = Analyst::new(self.load_params()?, self.level.unwrap_or_default());
        let player = Player::new(analyst, self.load_library()?, self.seed.unwrap_or(Self::DEFAULT_SEED));
        Ok(Player { without: self.without, ..player })
    }
}

fn two_kinds() -> Error {
    let classic =
        message![setting("level"), ", ", setting("params"), ", ", setting("library"), " and ", setting("without")];
    let network =
        message![setting("network"), ", ", setting("precision"), ", ", setting("visits"), " and ", setting("time")];
    let [for_classic, for_network] = ["classic", "network"].map(|kind| setting_with("engine", kind));
    Error::usage(message![
        classic,
        " are for ",
        for_classic,
        ", and ",
        network,
        " for ",
        for_network,
        "; give only one kind"
    ])
}

/// Reads a whole file of at most `limit` bytes, and parses it. Without a path, returns the built-in value.
fn load<T: Default>(path: Option<&Path>, limit: u64, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let Some(path) = path else { return Ok(T::default()) };
    let read = || {
        let mut bytes = Vec::new();
        if File::open(path)?.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            return Err(Error::data(format!("the file is over {} MiB, which is too large for its kind", limit >> 20)));
        }
        parse(&bytes)
    };
    read().map_err(|error| error.in_file(path.display()))
}
