//! The user's settings for a run, and the switches that the calling code adds.

mod arrays;
mod positions;
mod switches;

pub(crate) use arrays::ArrayOptions;
pub use arrays::{ArrayLayout, PlaneAxis};
#[cfg(feature = "cli")]
pub(crate) use arrays::{parse_color_plane, parse_planes, parse_sides};
pub use positions::Positions;
pub(crate) use switches::{GameDetail, Switches};

use crate::board::Size;
use crate::error::Result;
use crate::kernels::Kernel;

/// What the user has chosen, through flags, keywords or the methods of `Counter`.
#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub positions: Positions,
    pub arrays: ArrayOptions,
    /// The one array to read of each `.npz`.
    pub array_name: Option<String>,
    pub kernel: Kernel,
    /// 0 stands for all cores.
    pub threads: usize,
    pub mmap: bool,
    pub keep_going: bool,
    /// The side of judge boards, where it is not to be found from the rows.
    pub side: Option<usize>,
    /// Overrides the chunk size that suits the input.
    pub chunk_bytes: Option<usize>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            positions: Positions::Final,
            arrays: ArrayOptions::default(),
            array_name: None,
            kernel: Kernel::default(),
            threads: 0,
            mmap: true,
            keep_going: false,
            side: None,
            chunk_bytes: None,
        }
    }
}

impl Settings {
    pub fn check(&self) -> Result<()> {
        self.arrays.check()?;
        self.side.map_or(Ok(()), |side| Size::for_text(side).map(drop))
    }

    pub fn text_size(&self) -> Option<Size> {
        Size::square(self.side?)
    }

    pub fn thread_count(&self) -> usize {
        thread_count(self.threads)
    }
}

/// Further threads would only wait for memory.
pub(crate) const MAX_THREADS: usize = 256;

/// The number of threads to use when `asked` are asked for. 0 stands for all cores.
pub(crate) fn thread_count(asked: usize) -> usize {
    match asked {
        0 => std::thread::available_parallelism().map_or(1, usize::from),
        threads => threads,
    }
    .min(MAX_THREADS)
}

/// Starts a pool of [`thread_count`] threads.
#[cfg(any(feature = "compression", feature = "python", all(feature = "cli", any(feature = "go", feature = "ewn"))))]
pub(crate) fn thread_pool(asked: usize) -> Result<rayon::ThreadPool> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(thread_count(asked)).build().map_err(std::io::Error::other)?)
}

/// All that a run depends on besides its inputs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub settings: Settings,
    pub switches: Switches,
}

impl From<Settings> for Options {
    fn from(settings: Settings) -> Options {
        Options { settings, switches: Switches::default() }
    }
}

impl Options {
    /// Returns these options with the switches that `change` sets.
    pub fn switch(mut self, change: impl FnOnce(&mut Switches)) -> Options {
        change(&mut self.switches);
        self
    }
}
