//! What matches between programs need, whatever the game.

mod program;
mod win_rate;

pub use program::{NoAnswer, Program, kill_all_programs};
pub use win_rate::WinRate;
