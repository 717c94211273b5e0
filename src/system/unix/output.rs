//! Stdout, devices, and files that get their name only when they are whole.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::path::{Path, PathBuf};

use rustix::event::{PollFd, PollFlags, poll};

use crate::system::FileId;

pub const NULL_DEVICE: &str = "/dev/null";

/// Stdout without the line buffer of the standard library.
pub fn stdout() -> io::Result<File> {
    io::stdout().as_fd().try_clone_to_owned().map(File::from)
}

/// Whether `path` names a stream that is open already, whatever kind of file that is.
pub fn names_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|prefix| path.starts_with(prefix))
}

/// A path that opens `file` again.
pub fn path_of(file: &File) -> Option<PathBuf> {
    Some(format!("/dev/fd/{}", file.as_raw_fd()).into())
}

/// The name that stands for all those that open the same entry of a folder.
pub fn entry_name(path: &Path) -> std::ffi::OsString {
    path.file_name().unwrap_or_default().into()
}

pub fn write(file: &mut File, bytes: &[u8]) -> io::Result<usize> {
    loop {
        match file.write(bytes) {
            // Some parents pass on a non-blocking stdout.
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                let _ = poll(&mut [PollFd::new(file, PollFlags::OUT)], None);
            }
            result => return result,
        }
    }
}

/// A file in `folder` that has no name until [`give_name`], so that not even a kill leaves it behind.
#[cfg(target_os = "linux")]
pub fn unnamed_file(folder: &Path) -> Option<File> {
    use rustix::fs::{Mode, OFlags};
    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    // Naming it later goes through /proc.
    let file = Path::new("/proc/self/fd").exists().then(|| rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)));
    file?.ok().map(File::from)
}

#[cfg(not(target_os = "linux"))]
pub fn unnamed_file(_folder: &Path) -> Option<File> {
    None
}

pub fn give_name(unnamed: &File, name: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    Ok(linkat(CWD, format!("/proc/self/fd/{}", unnamed.as_raw_fd()), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

/// Keeps other writers from the file at `path` until the result is dropped. Returns `None` while another has it.
pub fn try_lock(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().write(true).open(path)?;
    // On a file system without locks, the writer's check before it commits has to do.
    let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
    // The writer before may have replaced the file since it was opened.
    Ok((!is_taken && FileId::of(&file)? == FileId::at(path)?).then_some(file))
}
