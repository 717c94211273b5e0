//! The built-in players.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, Once, OnceLock};

use super::limit::Limit;
use super::mcts::{Playouts, Tree};
use super::networks::{Cnn, Networks, Ntuple};
use super::rules::{Die, Move, Position, Side};
use super::search::{Race, Search};
use super::tablebase::{Extent, Tablebase};
use crate::contest::Random;
use crate::error::{Error, Result, excerpt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Design {
    Random,
    Expectiminimax,
    Mcts,
    Ntuple,
    Cnn,
    MctsCnn,
    Best,
}

impl Design {
    /// In the order of [`Player::NAMES`].
    pub const ALL: [Design; 7] =
        [Self::Random, Self::Expectiminimax, Self::Mcts, Self::Ntuple, Self::Cnn, Self::MctsCnn, Self::Best];

    pub fn name(self) -> &'static str {
        Player::NAMES[self as usize]
    }
}

impl FromStr for Design {
    type Err = Error;

    fn from_str(name: &str) -> Result<Design> {
        Design::ALL.into_iter().find(|design| design.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::usage(format!("{} is not one of {}", excerpt(name.as_bytes()), Player::NAMES.join(", ")))
        })
    }
}

/// What players may use besides what is built in.
#[derive(Clone, Default)]
pub(crate) struct Knowledge {
    pub networks: Networks,
    pub tablebase: Option<Arc<Tablebase>>,
}

/// The table of two pieces a side, which a thread builds when it is first asked for.
/// A player on the clock does without it until then; any other waits, so that its moves are repeatable.
fn built_tablebase(limit: Limit) -> Option<Arc<Tablebase>> {
    static BUILT: OnceLock<Option<Arc<Tablebase>>> = OnceLock::new();
    static STARTED: Once = Once::new();
    STARTED.call_once(|| match rayon::ThreadPoolBuilder::new().num_threads(1).build() {
        Ok(pool) => pool.spawn(|| _ = BUILT.set(Tablebase::build(Extent::TWO_A_SIDE, &|_| ()).ok().map(Arc::new))),
        Err(_) => _ = BUILT.set(None),
    });
    if let Limit::Time(_) = limit { BUILT.get()?.clone() } else { BUILT.wait().clone() }
}

/// Chooses moves.
pub struct Player {
    design: Design,
    limit: Limit,
    mind: Mind,
}

enum Mind {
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

    /// A player by name. `seed` settles whatever it does at random.
    pub fn new(name: &str, limit: Limit, seed: u64) -> Result<Player> {
        Ok(Player::with(name.parse()?, limit, Random::new(seed), &Knowledge::default()))
    }

    pub(crate) fn with(design: Design, limit: Limit, random: Random, knowledge: &Knowledge) -> Player {
        let Knowledge { networks, tablebase } = knowledge;
        let memory = memory_for(limit);
        let mind = match design {
            Design::Random => Mind::Random(random),
            Design::Expectiminimax => Mind::Search(Search::new(Arc::new(Race), tablebase.clone(), memory)),
            Design::Mcts => Mind::Playouts(Tree::new(Playouts, random)),
            Design::Ntuple => Mind::Ntuple(Tree::new(networks.ntuple(), random)),
            Design::Cnn => Mind::Cnn(networks.cnn()),
            Design::MctsCnn => Mind::CnnTree(Tree::new(networks.cnn(), random)),
            Design::Best => Mind::Search(Search::new(networks.dense(), tablebase.clone(), memory)),
        };
        Player { design, limit, mind }
    }

    /// A legal move for a roll. It fails only if the game is over.
    pub fn choose(&mut self, position: &Position, side: Side, die: Die) -> Result<Move> {
        position.check_unfinished()?;
        let (state, face) = (position.state(side), die.face());
        let step = match &mut self.mind {
            Mind::Random(random) => state.best_step(face, |_| random.word()),
            Mind::Search(search) => {
                search.allow(self.limit);
                search.offer_tablebase(|| built_tablebase(self.limit));
                search.choose(state, face)
            }
            Mind::Playouts(tree) => tree.choose(state, face, self.limit),
            Mind::Ntuple(tree) => tree.choose(state, face, self.limit),
            Mind::Cnn(network) => {
                let outputs = network.forward(state);
                state.best_step(face, |step| outputs.preference(state, step))
            }
            Mind::CnnTree(tree) => tree.choose(state, face, self.limit),
        };
        Ok(position.move_of(side, step))
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player").field("name", &self.design.name()).field("limit", &self.limit).finish_non_exhaustive()
    }
}

/// A transposition table that holds a move's search. A larger one would only fall out of the cache.
fn memory_for(limit: Limit) -> usize {
    let nodes = match limit {
        Limit::Time(time) => (time.as_secs_f64() * 1e7) as usize,
        Limit::Nodes(nodes) => nodes as usize,
    };
    nodes.saturating_mul(8).clamp(1 << 16, 256 << 20)
}
