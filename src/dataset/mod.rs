//! Makes data sets: audits games, chooses boards or games, and writes them in another format.

mod board_sink;
mod chooser;
#[cfg(feature = "compression")]
mod compressor;
mod criteria;
mod filter;
pub(crate) mod games;
mod generate;
mod kept_games;
mod sample;
mod sink;
mod target;

pub(crate) use chooser::Chooser;
pub(crate) use criteria::{Criteria, Repeats};
pub use filter::Filter;
pub use generate::generate;
pub(crate) use kept_games::KeptGames;
pub(crate) use sink::Sink;
pub(crate) use target::Target;
