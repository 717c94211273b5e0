//! SGF game records, read leniently and replayed.
//!
//! The parser is our own because counting must get past flaws that the SGF crates refuse, must work
//! on undecoded bytes, and has no use for a tree.

mod draft;
mod info;
mod parser;
mod reader;
mod replay;
mod syntax;

pub(crate) use reader::SgfReader;
pub(crate) use syntax::{has_record, starts_with_record};
