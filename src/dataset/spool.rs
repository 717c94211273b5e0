//! A temporary file that holds several sequences of items, which are written in turns.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};

use crate::error::{Error, Result};
use crate::output::Destination;

const CHUNK_BYTES: usize = 64 << 10;

pub(super) struct Spool {
    file: File,
    name: String,
    len: u64,
    lanes: Vec<Lane>,
}

#[derive(Clone, Default)]
struct Lane {
    /// The offset and the length of each chunk in the file. None cuts an item.
    chunks: Vec<(u64, usize)>,
    open: Vec<u8>,
}

impl Spool {
    pub fn new(scratch: Destination, lanes: usize) -> Spool {
        Spool { name: scratch.name().into(), file: scratch.into_file(), len: 0, lanes: vec![Lane::default(); lanes] }
    }

    pub fn push(&mut self, lane: usize, item: &[u8]) -> Result<()> {
        let Lane { chunks, open } = &mut self.lanes[lane];
        if open.len() + item.len() > CHUNK_BYTES && !open.is_empty() {
            let written = self.file.seek(SeekFrom::Start(self.len)).and_then(|_| self.file.write_all(open));
            written.map_err(|error| Error::from(error).in_file(&self.name))?;
            chunks.push((self.len, open.len()));
            self.len += open.len() as u64;
            open.clear();
            open.shrink_to(CHUNK_BYTES);
        }
        open.extend_from_slice(item);
        Ok(())
    }

    pub fn lane_bytes(&self, lane: usize) -> usize {
        self.lanes[lane].chunks.iter().map(|&(_, len)| len).sum::<usize>() + self.lanes[lane].open.len()
    }

    /// Hands `take` the items of a lane in their order, some at a time, and forgets them.
    pub fn drain(&mut self, lane: usize, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let (Lane { chunks, open }, mut chunk) = (std::mem::take(&mut self.lanes[lane]), Vec::new());
        for (offset, len) in chunks {
            chunk.resize(len, 0);
            let read = self.file.seek(SeekFrom::Start(offset)).and_then(|_| self.file.read_exact(&mut chunk));
            read.map_err(|error| Error::from(error).in_file(&self.name))?;
            take(&chunk)?;
        }
        take(&open)
    }
}
