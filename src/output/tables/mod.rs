//! Tables as judge cases, CSV, JSON and Parquet.

pub(crate) mod cases;
pub(crate) mod columns;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(all(feature = "parquet", feature = "go"))]
mod parquet_sheet;
mod rows;
#[cfg(feature = "go")]
pub(crate) mod sheet;
pub(crate) mod table;
mod text_cursor;
