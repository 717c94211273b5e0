//! How long a player may think.

use std::time::{Duration, Instant};

/// What a player may spend on a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// Time on the clock.
    Time(Duration),
    /// Positions searched or tree-search iterations. With this limit the same seed gives the same moves.
    Nodes(u64),
}

/// The budget has run out.
#[derive(Debug)]
pub(crate) struct Spent;

/// Reading the clock costs as much as a node.
const NODES_PER_READING: u64 = 32;

pub(crate) struct Budget {
    nodes_left: u64,
    deadline: Option<Instant>,
}

impl Budget {
    pub fn new(limit: Limit) -> Budget {
        match limit {
            Limit::Time(time) => Budget { nodes_left: u64::MAX, deadline: Instant::now().checked_add(time) },
            Limit::Nodes(nodes) => Budget { nodes_left: nodes, deadline: None },
        }
    }

    /// Pays for one node.
    #[inline]
    pub fn spend(&mut self) -> Result<(), Spent> {
        if self.nodes_left.is_multiple_of(NODES_PER_READING)
            && (self.nodes_left == 0 || self.deadline.is_some_and(|deadline| Instant::now() >= deadline))
        {
            return Err(Spent);
        }
        self.nodes_left -= 1;
        Ok(())
    }
}
