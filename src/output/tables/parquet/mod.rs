//! Tables as Parquet, compressed with zstd.
//!
//! The `parquet` crate writes the page headers and the footer. The pages are encoded here, because the
//! crate's column writers hash every value, which takes several times as long as counting a board (the
//! `tables` section of the side-by-side benchmark).
//!
//! Where pages and row groups end depends on the rows alone, so the bytes do not depend on how the rows
//! were divided into batches.

mod boards;
mod column;
mod dictionary;
mod encodings;
mod file;
mod lists;
#[cfg(test)]
mod tests;

pub(super) use boards::{encoder_of, push_boards};
pub(super) use column::ColumnEncoder;
pub(super) use file::ParquetWriter;
