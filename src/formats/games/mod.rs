//! The `.games` format, which stores games as moves. `docs/games.md` specifies it.

mod block;
mod entry;
mod header;
mod moves;
mod playing;
mod reader;
mod writer;

pub(crate) use block::Block;
pub(crate) use header::{HEADER_BYTES, Header, Progress, UNIT_BYTES, has_magic};
pub(crate) use reader::GamesReader;
pub(crate) use writer::GamesWriter;
