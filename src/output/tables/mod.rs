//! Tables as CSV, JSON, Parquet and Arrow, and the judge's cases.
//!
//! [`TableWriter`] writes every table. [`table::Table`] feeds it with whole batches of boards, which
//! it formats on all threads.

#[cfg(feature = "parquet")]
pub(crate) mod arrow;
mod board_text;
pub(crate) mod cases;
mod cell;
mod cell_bytes;
pub(crate) mod columns;
mod format;
#[cfg(feature = "parquet")]
mod parquet;
mod schema;
mod syntax;
pub(crate) mod table;
mod text_cursor;
pub(crate) mod values;
mod writer;

pub use cell::{Cell, ColumnType};
pub use columns::Column;
pub use format::TableFormat;
pub use schema::Schema;
pub use writer::TableWriter;
