//! Makes a player by name, and asks it for moves.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::mcts::{Playouts, Tree};
use super::resources::{Resources, built_in_tablebase};
use crate::error::{Error, Result, excerpt};
use crate::ewn::networks::{Cnn, Ntuple};
use crate::ewn::rules::{Die, Move, Position, Side};
use crate::ewn::search::{Limit, RaceHeuristic, Search, table_bytes_for};
use crate::random::Random;

/// Which of the built-in players is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerKind {
    Random,
    Expectiminimax,
    Mcts,
    Ntuple,
    Cnn,
    MctsCnn,
    Best,
}

impl PlayerKind {
    /// All kinds, in the order of [`Player::NAMES`].
    pub const ALL: [PlayerKind; 7] =
        [Self::Random, Self::Expectiminimax, Self::Mcts, Self::Ntuple, Self::Cnn, Self::MctsCnn, Self::Best];

    pub fn name(self) -> &'static str {
        Player::NAMES[self as usize]
    }
}

impl FromStr for PlayerKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<PlayerKind> {
        PlayerKind::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::usage(format!("{} is not one of {}", excerpt(name.as_bytes()), Player::NAMES.join(", ")))
        })
    }
}

/// A built-in player, which chooses moves.
pub struct Player {
    kind: PlayerKind,
    limit: Limit,
    algorithm: Algorithm,
}

/// A player's way of choosing moves, with the state that it keeps between them.
enum Algorithm {
    Random(Random),
    Search(Search),
    Playouts(Tree<Playouts>),
    Ntuple(Tree<Arc<Ntuple>>),
    Cnn(Arc<Cnn>),
    CnnTree(Tree<Arc<Cnn>>),
}

impl Player {
    /// The names that [`new`](Self::new) takes. The strongest is `best`.
    pub const NAMES: &[&str] = &["random", "expectiminimax", "mcts", "ntuple", "cnn", "mcts-cnn", "best"];

    /// Makes the player with this name. `seed` determines its random choices.
    pub fn new(name: &str, limit: Limit, seed: u64) -> Result<Player> {
        Ok(Player::with(name.parse()?, limit, Random::new(seed), &Resources::default()))
    }

    pub(crate) fn with(kind: PlayerKind, limit: Limit, random: Random, resources: &Resources) -> Player {
        let Resources { networks, tablebase } = resources;
        let table_bytes = table_bytes_for(limit);
        let algorithm = match kind {
            PlayerKind::Random => Algorithm::Random(random),
            PlayerKind::Expectiminimax => {
                Algorithm::Search(Search::new(Arc::new(RaceHeuristic), tablebase.clone(), table_bytes))
            }
            PlayerKind::Mcts => Algorithm::Playouts(Tree::new(Playouts, random)),
            PlayerKind::Ntuple => Algorithm::Ntuple(Tree::new(networks.ntuple(), random)),
            PlayerKind::Cnn => Algorithm::Cnn(networks.cnn()),
            PlayerKind::MctsCnn => Algorithm::CnnTree(Tree::new(networks.cnn(), random)),
            PlayerKind::Best => Algorithm::Search(Search::new(networks.dense(), tablebase.clone(), table_bytes)),
        };
        Player { kind, limit, algorithm }
    }

    /// Returns a legal move for a roll. It fails only if the game is over.
    pub fn choose(&mut self, position: &Position, side: Side, die: Die) -> Result<Move> {
        position.check_unfinished()?;
        let (state, face) = (position.state(side), die.face());
        let step = match &mut self.algorithm {
            Algorithm::Random(random) => state.best_step(face, |_| random.word()),
            Algorithm::Search(search) => {
                search.set_budget(self.limit);
                search.ensure_tablebase(|| built_in_tablebase(self.limit));
                search.choose(state, face)
            }
            Algorithm::Playouts(tree) => tree.choose(state, face, self.limit),
            Algorithm::Ntuple(tree) => tree.choose(state, face, self.limit),
            Algorithm::Cnn(network) => {
                let outputs = network.forward(state);
                state.best_step(face, |step| outputs.policy_logit(state, step))
            }
            Algorithm::CnnTree(tree) => tree.choose(state, face, self.limit),
        };
        Ok(position.move_of(side, step))
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player").field("name", &self.kind.name()).field("limit", &self.limit).finish_non_exhaustive()
    }
}
