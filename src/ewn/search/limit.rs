//! Limits on the time or work of a search.

use std::time::{Duration, Instant};

/// What a player may spend on a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// Wall-clock time.
    Time(Duration),
    /// Positions searched or tree-search iterations. With this limit the same seed gives the same moves.
    Nodes(u64),
}

/// The budget has run out.
#[derive(Debug)]
pub(crate) struct OutOfBudget;

/// The clock is read only once in this many nodes, because reading it costs as much as a node.
const NODES_PER_CLOCK_CHECK: u64 = 32;

/// What is left of a [`Limit`] during a search.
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

    /// Counts one node, or fails if the budget has run out.
    #[inline]
    pub fn spend(&mut self) -> Result<(), OutOfBudget> {
        if self.nodes_left.is_multiple_of(NODES_PER_CLOCK_CHECK)
            && (self.nodes_left == 0 || self.deadline.is_some_and(|deadline| Instant::now() >= deadline))
        {
            return Err(OutOfBudget);
        }
        self.nodes_left -= 1;
        Ok(())
    }
}
