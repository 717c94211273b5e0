//! Monte-Carlo tree search with chance nodes.
//!
//! A node is a position before the roll. Its children are the moves of all its pieces, and a roll only narrows the
//! choice among them, so faces that move the same piece share their statistics.

mod node;
mod policies;
mod tree;

pub(super) use policies::Playouts;
pub(super) use tree::Tree;
