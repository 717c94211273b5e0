//! Reads from another process without waiting for it for ever.

use std::fs::File;
use std::io::{self, Read};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::Context;
use super::source::run_ended;

/// A pipe, terminal or device, whose reader gives up once the run has ended.
pub(super) struct Pipe<'a> {
    context: &'a Context,
    file: File,
}

impl<'a> Pipe<'a> {
    pub fn new(context: &'a Context, file: File) -> Self {
        // A larger pipe lets the writer run on while we count. It is only a wish.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&file, 1 << 20);
        Pipe { context, file }
    }
}

impl Read for Pipe<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let patience = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
        while !self.context.has_ended() {
            if poll(&mut [PollFd::new(&self.file, PollFlags::IN)], Some(&patience))? > 0 {
                match self.file.read(buffer) {
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                    result => return result.inspect(|&len| self.context.advance(len)),
                }
            }
        }
        Err(run_ended())
    }
}
