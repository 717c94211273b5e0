//! Game records, and their text form.

mod game;
mod reader;
#[cfg(test)]
mod tests;

pub use game::{Record, Turn};
pub(crate) use reader::{Entry, decode, entries};
