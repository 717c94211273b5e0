//! A tablebase in memory, and its file.

use std::io::Read;
use std::path::Path;

use super::build;
use super::extent::Extent;
use super::layout::{CERTAIN, Layout};
use crate::error::{Error, Result};
use crate::ewn::file_header::{self, Content, Header};
use crate::ewn::rules::State;

pub struct Tablebase {
    extent: Extent,
    layout: Layout,
    body: Vec<u8>,
}

impl Tablebase {
    /// Builds a table on the current thread pool, and calls `on_progress` with the number of entries just finished.
    pub fn build(extent: Extent, on_progress: &(dyn Fn(u64) + Sync)) -> Result<Tablebase> {
        extent.check_fits()?;
        // The memory is reserved once as a test, because the zeroed allocation below aborts when it fails.
        Vec::<u8>::new()
            .try_reserve(extent.memory() as usize)
            .map_err(|_| file_header::out_of_memory(extent.memory()))?;
        let (layout, mut body) = (Layout::new(extent), vec![0; 4 * extent.entries() as usize]);
        build::fill(&layout, body.as_chunks_mut().0, on_progress);
        Ok(Tablebase { extent, layout, body })
    }

    pub fn open(path: &Path) -> Result<Tablebase> {
        file_header::open(path, Tablebase::read)
    }

    pub fn read(mut input: impl Read) -> Result<Tablebase> {
        let header = Header::read(&mut input, Content::Tablebase)?;
        let extent = Extent::all().find(|&extent| shape(extent) == header.shape && extent.check_fits().is_ok());
        let extent = extent.filter(|extent| 4 * extent.entries() == header.body_bytes);
        let extent = extent.ok_or_else(|| Error::data("the file is damaged: its header describes no table"))?;
        let body = header.read_body(input, header.body_bytes)?;
        if body.as_chunks().0.iter().map(|&entry| u32::from_le_bytes(entry)).max() > Some(CERTAIN) {
            return Err(Error::data("the file is damaged: it holds a chance above 1"));
        }
        Ok(Tablebase { extent, layout: Layout::new(extent), body })
    }

    /// The header and the body of its file.
    pub fn file(&self) -> (Vec<u8>, &[u8]) {
        (file_header::header_for(Content::Tablebase, shape(self.extent), &self.body), &self.body)
    }

    pub fn extent(&self) -> Extent {
        self.extent
    }

    /// Returns the mover's win probability times [`CERTAIN`] in an unfinished position, if the table has it.
    #[inline]
    pub fn probe(&self, state: State) -> Option<u32> {
        self.extent.covers(state).then(|| u32::from_le_bytes(self.body.as_chunks().0[self.layout.index(state)]))
    }
}

fn shape(extent: Extent) -> u32 {
    (extent.more | extent.fewer << 8) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn built(extent: &str, threads: usize) -> Tablebase {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Tablebase::build(extent.parse().unwrap(), &|_| ()).unwrap())
    }

    #[test]
    fn sizes_are_known_in_advance() {
        for extent in ["1", "2", "3v2", "4v1"].map(|extent| extent.parse::<Extent>().unwrap()) {
            let entries: usize = Layout::new(extent).blocks.iter().map(|block| block.entries).sum();
            assert_eq!(entries as u64, extent.entries(), "{extent}");
        }
        let fitting: Vec<_> = Extent::all().filter(|extent| extent.check_fits().is_ok()).collect();
        assert_eq!(
            fitting.iter().map(Extent::to_string).collect::<Vec<_>>().join(" "),
            "1v1 2v1 3v1 4v1 5v1 6v1 2v2 3v2"
        );
    }

    #[test]
    fn threads_do_not_change_a_table() {
        assert!(built("2v1", 1).file() == built("2v1", 3).file());
    }

    #[test]
    fn the_check_finds_wrong_values() {
        let mut table = built("1v1", 1);
        table.body.as_chunks_mut::<4>().0.swap(100, 300);
        table.body[4 * 200..][..4].copy_from_slice(&12345u32.to_le_bytes());
        assert!(table.check(100, 1).unwrap_err().to_string().contains("the table gives"));
    }
}
