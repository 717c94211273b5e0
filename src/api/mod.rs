//! The library's entry points: the counter and random access.

#[cfg(feature = "python")]
mod board_files;
mod counter;
#[cfg(feature = "compression")]
mod frame_cache;
#[cfg(feature = "python")]
mod games_file;
mod packed_file;

#[cfg(feature = "python")]
pub(crate) use board_files::BoardFiles;
pub use counter::{Case, Counter, count_path, count_reader, count_slice};
pub use packed_file::PackedFile;
