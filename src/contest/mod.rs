//! What matches between programs need, whatever the game.

#[cfg(feature = "cli")]
mod program;
mod random;
#[cfg(feature = "cli")]
mod win_rate;

#[cfg(feature = "cli")]
pub use program::{NoAnswer, Program, kill_all_programs};
pub use random::Random;
#[cfg(feature = "cli")]
pub use win_rate::WinRate;
