//! Game records, and their text form.

mod game;
mod reader;
#[cfg(test)]
mod tests;

pub use game::{Record, Turn};
pub use reader::{Entry, decode, entries, holds_records};
