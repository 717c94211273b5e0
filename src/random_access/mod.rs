//! Any board of a stored file, without a scan.

#[cfg(feature = "python")]
mod board_files;
#[cfg(feature = "compression")]
mod frame_cache;
#[cfg(feature = "python")]
mod games_file;
mod packed_file;

#[cfg(feature = "python")]
pub(crate) use board_files::BoardFiles;
pub use packed_file::PackedFile;
