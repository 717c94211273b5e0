//! Opening, identifying and reading files.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::os::windows::fs::{FileExt, OpenOptionsExt};
use std::os::windows::io::AsHandle;
use std::path::Path;

use windows_sys::Win32::Storage::FileSystem::FILE_FLAG_BACKUP_SEMANTICS;

use crate::system::FileId;

/// The error for a path that goes on below a regular file.
pub const BELOW_A_FILE: io::ErrorKind = io::ErrorKind::NotFound;

/// A path as results and stored files give it, with `/` between its parts.
pub fn portable_name(path: &Path) -> Cow<'_, str> {
    path.to_string_lossy().replace('\\', "/").into()
}

/// Opens a file or a pipe for reading.
pub fn open(path: &Path) -> io::Result<File> {
    File::open(path)
}

/// Stdin without the buffer of the standard library.
pub fn stdin() -> io::Result<File> {
    io::stdin().as_handle().try_clone_to_owned().map(File::from)
}

/// The length of a regular file. A pipe or a device has none, though its metadata may look like a file's.
pub fn regular_len(file: &File) -> io::Result<Option<u64>> {
    if !winapi_util::file::typ(file)?.is_disk() {
        return Ok(None);
    }
    file.metadata().map(|metadata| metadata.is_file().then_some(metadata.len()))
}

pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    file.seek_read(buffer, offset)
}

pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    let mut filled = 0;
    while filled < buffer.len() {
        match read_at(file, &mut buffer[filled..], offset + filled as u64)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            len => filled += len,
        }
    }
    Ok(())
}

impl FileId {
    pub fn at(path: &Path) -> io::Result<FileId> {
        // Asking for no access works on any file, and the flag lets a folder be opened.
        FileId::of(&File::options().access_mode(0).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path)?)
    }

    pub fn of(file: &File) -> io::Result<FileId> {
        winapi_util::file::information(file).map(|found| FileId(found.volume_serial_number(), found.file_index()))
    }
}

/// A folder whose files are opened by their names.
pub struct OpenFolder(std::path::PathBuf);

impl OpenFolder {
    pub fn new(path: &Path) -> io::Result<OpenFolder> {
        Ok(OpenFolder(path.into()))
    }

    pub fn open(&self, name: &std::ffi::OsStr) -> io::Result<File> {
        File::open(self.0.join(name))
    }
}
