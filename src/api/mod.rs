//! The library's entry points: the counter and random access.

mod counter;
mod packed_file;

pub use counter::{Case, Counter, count_path, count_reader, count_slice};
pub use packed_file::PackedFile;
