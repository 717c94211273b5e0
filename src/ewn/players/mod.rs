//! The built-in players.

mod built_in;
mod mcts;
mod resources;

pub use built_in::Player;
pub(crate) use built_in::PlayerKind;
pub(crate) use resources::Resources;
