//! Results in the forms that people read and query.

pub(crate) mod rows;
pub(crate) mod summary;
mod text_cursor;
