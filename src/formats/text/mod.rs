//! Judge text, the input format of an online judge's problem: a count, then boards as rows of `#`, `0` and `1`.

mod context;
mod grammar;
mod line;
mod reader;
pub(crate) mod sniff;
pub(crate) mod writer;

pub(crate) use grammar::Checkpoint;
pub(crate) use reader::TextReader;
