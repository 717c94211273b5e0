//! Makes data sets: audits games, chooses boards or games, and writes them in another format.

mod board_sink;
mod chooser;
#[cfg(feature = "compression")]
mod compressor;
mod criteria;
mod filter;
pub(crate) mod games;
mod generate;
#[cfg(feature = "go")]
mod load;
mod sample;
mod sink;
mod target;

pub(crate) use chooser::Chooser;
pub(crate) use criteria::{Criteria, Repeats};
pub(crate) use filter::Filter;
pub(crate) use generate::generate;
#[cfg(feature = "go")]
pub(crate) use load::{load_game, load_game_from};
pub(crate) use sink::Sink;
pub(crate) use target::Target;
