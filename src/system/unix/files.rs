//! Opening, identifying and reading files.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::{File, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::path::Path;

use rustix::fs::{FileType, Mode, OFlags};

use crate::system::FileId;

/// The error for a path that goes on below a regular file.
pub const BELOW_A_FILE: io::ErrorKind = io::ErrorKind::NotADirectory;

/// A path as results and stored files give it, with `/` between its parts.
pub fn portable_name(path: &Path) -> Cow<'_, str> {
    path.to_string_lossy()
}

/// Opens a file or a pipe for reading.
pub fn open(path: &Path) -> io::Result<File> {
    // Opening a FIFO blocks until it has a writer, and cannot be cancelled. On Linux, `poll` waits instead.
    let flags = if cfg!(target_os = "linux") { libc::O_NONBLOCK } else { 0 };
    File::options().read(true).custom_flags(flags).open(path)
}

/// Stdin without the buffer of the standard library.
pub fn stdin() -> io::Result<File> {
    io::stdin().as_fd().try_clone_to_owned().map(File::from)
}

/// The length of a regular file. A pipe or a device has none.
pub fn regular_len(file: &File) -> io::Result<Option<u64>> {
    // This call is quicker than `statx`, which shows in a folder of small files.
    let status = rustix::fs::fstat(file)?;
    Ok(FileType::from_raw_mode(status.st_mode).is_file().then_some(status.st_size as u64))
}

pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.read_at(buffer, offset)
}

pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    file.read_exact_at(buffer, offset)
}

impl FileId {
    pub fn at(path: &Path) -> io::Result<FileId> {
        path.metadata().map(FileId::from_metadata)
    }

    pub fn of(file: &File) -> io::Result<FileId> {
        file.metadata().map(FileId::from_metadata)
    }

    fn from_metadata(metadata: Metadata) -> FileId {
        FileId(metadata.dev(), metadata.ino())
    }
}

/// A folder whose files are opened without walking its path again.
pub struct OpenFolder(File);

impl OpenFolder {
    pub fn new(path: &Path) -> io::Result<OpenFolder> {
        File::open(path).map(OpenFolder)
    }

    pub fn open(&self, name: &OsStr) -> io::Result<File> {
        Ok(rustix::fs::openat(&self.0, name, OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty())?.into())
    }
}
