//! Stdout and devices. Windows has no files without a name, so outputs start under a temporary one.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsHandle;
use std::path::{Component, Path, PathBuf, Prefix};

use windows_sys::Win32::Foundation::ERROR_SHARING_VIOLATION;
use windows_sys::Win32::Storage::FileSystem::FILE_FLAG_DELETE_ON_CLOSE;

use crate::system::scratch::TEMPORARY_PREFIX;

pub const NULL_DEVICE: &str = "NUL";

/// Stdout without the line buffer of the standard library.
pub fn stdout() -> io::Result<File> {
    io::stdout().as_handle().try_clone_to_owned().map(File::from)
}

/// Whether `path` names a device or a pipe. The absolute form of `NUL`, for one, is `\\.\NUL`.
pub fn names_stream(path: &Path) -> bool {
    let is_device =
        |first: Component| matches!(first, Component::Prefix(it) if matches!(it.kind(), Prefix::DeviceNS(_)));
    std::path::absolute(path).is_ok_and(|path| path.components().next().is_some_and(is_device))
}

/// No path opens a handle again.
pub fn path_of(_file: &File) -> Option<PathBuf> {
    None
}

/// The name that stands for all those that open the same entry of a folder.
pub fn entry_name(path: &Path) -> std::ffi::OsString {
    path.file_name().unwrap_or_default().to_string_lossy().to_uppercase().into()
}

pub fn write(file: &mut File, bytes: &[u8]) -> io::Result<usize> {
    if !file.is_terminal() {
        return file.write(bytes);
    }
    // The standard library turns UTF-8 into the UTF-16 that a console takes.
    let mut console = io::stdout().lock();
    console.write_all(bytes).and_then(|()| console.flush()).map(|()| bytes.len())
}

pub fn unnamed_file(_folder: &Path) -> Option<File> {
    None
}

pub fn give_name(_unnamed: &File, _name: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Keeps other writers from the file at `path` until the result is dropped. Returns `None` while another has it.
///
/// A lock on the file itself would keep it from being read and replaced, so a file beside it stands in.
pub fn try_lock(path: &Path) -> io::Result<Option<File>> {
    let beside = path.with_file_name(format!("{TEMPORARY_PREFIX}{}.lock", entry_name(path).display()));
    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    match options.open(beside) {
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32) => Ok(None),
        opened => opened.map(Some),
    }
}
