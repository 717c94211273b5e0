//! Reads from another process in a way that can be cancelled.

use std::fs::File;
use std::io::{self, Read};
use std::time::Duration;

use crate::input::context::Context;
use crate::system::os::pipe::PipeReader;

/// How often a reader that waits looks whether the run has ended.
const CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// A pipe, terminal or device, whose reader gives up once the run has ended.
pub(super) struct Pipe<'a> {
    context: &'a Context,
    reader: PipeReader,
}

impl<'a> Pipe<'a> {
    pub fn new(context: &'a Context, file: File) -> io::Result<Self> {
        Ok(Pipe { context, reader: PipeReader::new(file)? })
    }
}

impl Read for Pipe<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            self.context.check_running()?;
            if let Some(len) = self.reader.read_within(buffer, CHECK_INTERVAL)? {
                self.context.add_progress(len);
                return Ok(len);
            }
        }
    }
}
