//! Dumps as text: a count, then boards as rows of symbols or one a line.
//!
//! With the symbols `#`, `0` and `1` this is judge text, the input format of an online judge's problem.

pub(crate) mod alphabet;
mod context;
mod grammar;
mod line;
mod reader;
mod row;
mod signed;
pub(crate) mod sniff;
mod spelling;
pub(crate) mod writer;

pub(crate) use alphabet::{Alphabet, Spelling};
pub(crate) use grammar::Checkpoint;
pub(super) use line::BOM;
pub(crate) use line::symbols_advice;
pub(crate) use reader::TextReader;
pub(crate) use spelling::find_alphabet;
