//! Makes data sets: chooses boards or games, arranges them, and writes them in another format.

#[cfg(feature = "archives")]
mod array_sink;
mod board_sink;
mod chooser;
#[cfg(feature = "compression")]
mod compressor;
mod criteria;
mod data_set;
mod filter;
mod generate;
mod kept_games;
pub(crate) mod parts;
mod sample;
mod shape;
mod shard;
mod shuffle;
mod sink;
mod spool;
mod table_sink;
mod target;

pub(crate) use chooser::Chooser;
pub(crate) use criteria::{Criteria, refuse_bare_boards};
pub(crate) use data_set::{Arrangement, DataSet, Places};
pub use filter::Filter;
pub(crate) use filter::Kinds;
pub use generate::generate;
pub(crate) use kept_games::KeptGames;
pub(crate) use shard::Layout;
pub(crate) use target::Target;
