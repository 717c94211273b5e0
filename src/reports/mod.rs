//! Results in the forms that people read and query.

pub(crate) mod cases;
#[cfg(any(feature = "go", feature = "ewn"))]
pub(crate) mod chart;
pub(crate) mod columns;
pub(crate) mod diagram;
pub(crate) mod histogram;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(all(feature = "parquet", feature = "go"))]
mod parquet_sheet;
mod rows;
#[cfg(feature = "go")]
pub(crate) mod sheet;
pub(crate) mod summary;
pub(crate) mod svg;
pub(crate) mod table;
mod text_cursor;
