//! What matches between programs need, whatever the game.

mod program;
mod win_rate;

pub use program::Program;
pub use win_rate::WinRate;
