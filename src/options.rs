//! The settings of a run.

use crate::board::Size;
use crate::error::Result;
use crate::kernels::Kernel;

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub kernel: Kernel,
    /// 0 stands for all cores.
    pub threads: usize,
    pub mmap: bool,
    pub keep_going: bool,
    /// The side of judge boards, where it is not to be found from the rows.
    pub side: Option<usize>,
    /// Overrides the chunk size that suits the input.
    pub chunk_bytes: Option<usize>,
    /// Whether batches carry the boards as well as their counts.
    pub planes: bool,
    /// Whether games carry their players, date and result.
    pub meta: bool,
    /// Whether boards of colours and boards of movers may be in one run.
    pub mixed_sides: bool,
    pub first_case: u64,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            kernel: Kernel::default(),
            threads: 0,
            mmap: true,
            keep_going: false,
            side: None,
            chunk_bytes: None,
            planes: false,
            meta: false,
            mixed_sides: false,
            first_case: 1,
        }
    }
}

impl Options {
    /// More threads than this only wait for memory.
    const MAX_THREADS: usize = 256;

    pub fn check(&self) -> Result<()> {
        self.side.map_or(Ok(()), |side| Size::for_text(side).map(drop))
    }

    pub fn text_size(&self) -> Option<Size> {
        Size::square(self.side?)
    }

    pub fn thread_count(&self) -> usize {
        match self.threads {
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        }
        .min(Self::MAX_THREADS)
    }
}
