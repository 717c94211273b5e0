//! Tables as CSV, JSON and Parquet, and the judge's cases.
//!
//! [`TableWriter`] writes every table. [`table::Table`] feeds it with whole batches of boards, which
//! it formats on all threads.

mod board_text;
pub(crate) mod cases;
mod cell;
pub(crate) mod columns;
mod format;
#[cfg(feature = "parquet")]
mod parquet;

mod syntax;
pub(crate) mod table;
mod text_cursor;
mod writer;

pub use cell::{Cell, ColumnType};
pub use columns::Column;
pub use format::TableFormat;
pub use writer::TableWriter;
