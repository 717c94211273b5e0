//! A region for the readers of other crates, which must own their input.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::system::os::files;

#[derive(Clone)]
pub(in crate::input) struct Detached {
    pub(super) bytes: Bytes,
    pub(super) range: Range<u64>,
    pub(super) position: u64,
    /// The run's count of bytes read, if these add to it.
    pub(super) progress: Option<Arc<AtomicU64>>,
}

#[derive(Clone)]
pub(super) enum Bytes {
    File(Arc<File>),
    Memory(Arc<Vec<u8>>),
}

impl Read for Detached {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = self.range.start.saturating_add(self.position).min(self.range.end);
        let wanted = (self.range.end - start).min(buffer.len() as u64) as usize;
        let len = match &self.bytes {
            Bytes::File(file) => files::read_at(file, &mut buffer[..wanted], start)?,
            Bytes::Memory(bytes) => (&bytes[start as usize..]).read(&mut buffer[..wanted])?,
        };
        self.position += len as u64;
        self.progress.iter().for_each(|progress| _ = progress.fetch_add(len as u64, Ordering::Relaxed));
        Ok(len)
    }
}

impl Seek for Detached {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => (self.range.end - self.range.start).checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(self.position)
    }
}
