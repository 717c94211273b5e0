//! Game records in any text format.

mod format;
mod reader;
#[cfg(feature = "go")]
mod single;
mod small;

pub(crate) use format::RecordFormat;
pub(crate) use reader::{MAX_RECORD_BYTES, RecordReader};
#[cfg(feature = "go")]
pub(crate) use single::{LoadedGame, find_game};
pub(crate) use small::read_small_file;
