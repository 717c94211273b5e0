//! The options that several subcommands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::threads::ThreadArgs;
use crate::error::{Error, Result};
use crate::ewn::networks::Networks;
use crate::ewn::players::{PlayerKind, Resources};
use crate::ewn::rules::Pairing;
use crate::ewn::tablebase::Tablebase;
use crate::ewn::tournament::{Conditions, Entrant};
use crate::ewn::{Limit, Player, Position, Side};
use crate::output::Guard;
use crate::random::Random;

/// The longest time that a flag may give, which is a day.
const MAX_MS: u64 = 86_400_000;
/// By default an outside program has twice the time of a built-in player, and this much more.
const TIMEOUT_MARGIN_MS: u64 = 1000;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
}

#[derive(clap::Args)]
pub(super) struct PositionArgs {
    /// The squares of Red 1 to 6, then Blue 1 to 6, with `-` for a captured piece
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    position: String,
    /// The side about to roll
    #[arg(long, value_name = "R|B")]
    pub to_move: Side,
}

impl PositionArgs {
    pub fn position(&self) -> Result<Position> {
        position(&self.position)
    }
}

/// Parses `--position`. This is not left to clap, because a faulty position is bad data and not a usage error.
pub(super) fn position(text: &str) -> Result<Position> {
    text.parse().map_err(|error: Error| error.in_file("--position"))
}

/// A guard that also keeps results from replacing records of EWN.
pub(super) fn guard() -> Guard {
    Guard::new().protects(crate::ewn::record::holds_records)
}

pub(super) fn pairing(reflect: bool) -> Pairing {
    if reflect { Pairing::Reflection } else { Pairing::HalfTurn }
}

#[derive(clap::Args)]
pub(super) struct ResourceArgs {
    /// Look endgames up in a table from `ewn tablebase`
    #[arg(long, value_name = "FILE")]
    tablebase: Option<PathBuf>,
    /// Use the networks that `ewn train` wrote to DIR
    #[arg(long, value_name = "DIR")]
    weights: Option<PathBuf>,
}

impl ResourceArgs {
    /// Returns a guard that protects the tablebase and the weights from being overwritten.
    pub fn guard(&self) -> Guard {
        let weights = self.weights.iter().flat_map(|folder| Networks::FILES.map(|file| folder.join(file)));
        guard().reads_files(&self.tablebase).reads_files(weights)
    }

    pub fn load(&self) -> Result<Resources> {
        let networks = self.weights.as_deref().map(Networks::open).transpose()?.unwrap_or_default();
        Ok(Resources { networks, tablebase: open_tablebase(self.tablebase.as_deref())? })
    }
}

pub(super) fn open_tablebase(path: Option<&Path>) -> Result<Option<Arc<Tablebase>>> {
    path.map(|path| Tablebase::open(path).map(Arc::new)).transpose()
}

#[derive(clap::Args)]
pub(super) struct SearchArgs {
    /// The milliseconds that a built-in player takes for a move
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(..=MAX_MS))]
    move_ms: u64,
    /// Limit each move to N search nodes or tree-search iterations instead, which makes play repeatable
    #[arg(long, value_name = "N", conflicts_with = "move_ms")]
    nodes: Option<u64>,
    #[command(flatten)]
    pub resources: ResourceArgs,
}

impl SearchArgs {
    fn limit(&self) -> Limit {
        self.nodes.map_or(Limit::Time(Duration::from_millis(self.move_ms)), Limit::Nodes)
    }
}

#[derive(clap::Args)]
pub(super) struct PlayerArgs {
    /// The built-in player
    #[arg(long, value_name = "NAME", default_value = "best", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Player::NAMES).try_map(|name| name.parse::<PlayerKind>()))]
    pub player: PlayerKind,
    #[command(flatten)]
    pub search: SearchArgs,
}

impl PlayerArgs {
    pub fn player(&self, random: Random) -> Result<Player> {
        Ok(Player::with(self.player, self.search.limit(), random, &self.search.resources.load()?))
    }
}

#[derive(clap::Args)]
pub(super) struct EntrantArgs {
    /// Built-in players (random, expectiminimax, mcts, ntuple, cnn, mcts-cnn, best), or NAME=COMMAND for an outside
    /// program that uses the protocol of `ewn engine` [default: all built-in players]
    #[arg(value_name = "PLAYER")]
    entrants: Vec<String>,
    /// Another way to give a PLAYER; built-in ones may be joined by commas
    #[arg(long, visible_alias = "player", value_name = "PLAYER")]
    players: Vec<String>,
    #[command(flatten)]
    pub search: SearchArgs,
    /// The milliseconds that an outside program has for an answer [default: twice --move-ms, plus 1000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MAX_MS))]
    timeout_ms: Option<u64>,
    /// The extra milliseconds that an outside program has for its first answer
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(..=MAX_MS))]
    startup_ms: u64,
    /// The seed of the starting positions, the dice and the players' random choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub threads: ThreadArgs,
}

impl EntrantArgs {
    pub fn entrants(&self) -> Result<Vec<Entrant>> {
        let mut entrants = Vec::new();
        for mut text in self.entrants.iter().chain(&self.players).map(String::as_str) {
            // A command may have commas of its own.
            while let Some((first, rest)) = text.split_once(',').filter(|(first, _)| !Entrant::is_command(first)) {
                entrants.push(first.parse()?);
                text = rest.trim_start();
            }
            entrants.push(text.parse()?);
        }
        if entrants.is_empty() {
            entrants.extend(PlayerKind::ALL.map(Entrant::from));
        }
        Entrant::make_names_unique(&mut entrants);
        Ok(entrants)
    }

    pub fn conditions(&self, keep_running: bool) -> Result<Conditions> {
        Ok(Conditions {
            limit: self.search.limit(),
            resources: self.search.resources.load()?,
            timeout: Duration::from_millis(self.timeout_ms.unwrap_or(2 * self.search.move_ms + TIMEOUT_MARGIN_MS)),
            startup: Duration::from_millis(self.startup_ms),
            keep_running,
        })
    }
}
