//! Reads from a pipe, terminal or device without waiting for ever.

use std::fs::File;
use std::io::{self, Read};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

pub struct PipeReader(File);

impl PipeReader {
    pub fn new(file: File) -> io::Result<PipeReader> {
        // A larger pipe lets the writer run on while we count. Failure is harmless.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&file, 1 << 20);
        Ok(PipeReader(file))
    }

    /// Returns `None` if nothing has come within `timeout`.
    pub fn read_within(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<Option<usize>> {
        if poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Timespec::try_from(timeout).ok().as_ref())? == 0 {
            return Ok(None);
        }
        match self.0.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            result => result.map(Some),
        }
    }
}
