//! The `.games` format, which stores games as moves. `docs/games.md` specifies it.

mod block;
mod encode;
mod entry;
mod header;
mod moves;
mod playing;
#[cfg(feature = "python")]
mod position;
mod reader;
mod replay;
mod screen;
mod search;
mod single;
mod writer;

#[cfg(feature = "python")]
pub(crate) use block::Block;
pub(crate) use header::{HEADER_BYTES, Header, Progress, UNIT_BYTES, has_magic};
pub(crate) use reader::GamesReader;
pub(crate) use single::{decode_game, encode_game};
pub(crate) use writer::GamesWriter;
