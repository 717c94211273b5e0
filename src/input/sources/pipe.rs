//! Reads from another process in a way that can be cancelled.

use std::fs::File;
use std::io::{self, Read};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::input::context::Context;

/// A pipe, terminal or device, whose reader gives up once the run has ended.
pub(super) struct Pipe<'a> {
    context: &'a Context,
    file: File,
}

impl<'a> Pipe<'a> {
    pub fn new(context: &'a Context, file: File) -> Self {
        // A larger pipe lets the writer run on while we count. Failure is harmless.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&file, 1 << 20);
        Pipe { context, file }
    }
}

impl Read for Pipe<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let timeout = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
        loop {
            self.context.check_running()?;
            if poll(&mut [PollFd::new(&self.file, PollFlags::IN)], Some(&timeout))? > 0 {
                match self.file.read(buffer) {
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                    result => return result.inspect(|&len| self.context.add_progress(len)),
                }
            }
        }
    }
}
