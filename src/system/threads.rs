//! The number of threads, and pools of them.

use crate::error::Result;

/// Further threads would only wait for memory.
pub const MAX_THREADS: usize = 256;

/// The number of threads to use when `asked` are asked for. 0 stands for all cores.
pub fn thread_count(asked: usize) -> usize {
    match asked {
        0 => std::thread::available_parallelism().map_or(1, usize::from),
        threads => threads,
    }
    .min(MAX_THREADS)
}

/// Starts a pool of [`thread_count`] threads.
pub fn thread_pool(asked: usize) -> Result<rayon::ThreadPool> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(thread_count(asked)).build().map_err(std::io::Error::other)?)
}
