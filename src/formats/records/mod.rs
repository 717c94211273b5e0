//! Game records in any text format.

mod format;
mod reader;
#[cfg(all(feature = "cli", feature = "go"))]
mod single;
mod small;

pub(crate) use format::RecordFormat;
#[cfg(all(feature = "cli", feature = "go"))]
pub(crate) use reader::MAX_RECORD_BYTES;
pub(crate) use reader::RecordReader;
#[cfg(all(feature = "cli", feature = "go"))]
pub(crate) use single::{LoadedGame, find_game};
pub(crate) use small::read_small_file;
