//! Tables as CSV, JSON and Parquet, and the judge's cases.
//!
//! [`TableWriter`] writes every table. [`table::Table`] feeds it with whole batches of boards, which
//! it formats on all threads.

#[cfg(feature = "cli")]
mod board_text;
pub(crate) mod cases;
#[cfg(feature = "cli")]
mod cell;
#[cfg(feature = "cli")]
pub(crate) mod columns;
#[cfg(feature = "cli")]
mod format;
#[cfg(feature = "parquet")]
mod parquet;

#[cfg(feature = "cli")]
mod syntax;
#[cfg(feature = "cli")]
pub(crate) mod table;
mod text_cursor;
#[cfg(feature = "cli")]
mod writer;

#[cfg(feature = "cli")]
pub(crate) use cell::{Cell, ColumnType};
#[cfg(feature = "cli")]
pub(crate) use format::TableFormat;
#[cfg(feature = "cli")]
pub(crate) use writer::TableWriter;
