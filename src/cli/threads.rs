//! The `--threads` flag, which all commands share.

use std::num::{IntErrorKind, NonZero};

use crate::error::{Error, Result};
use crate::system::threads::{MAX_THREADS, thread_count};

#[derive(Clone, Copy, Default, clap::Args)]
pub(super) struct ThreadArgs {
    /// The number of threads, at most 256 [default: all cores]
    #[arg(long, value_name = "N", value_parser = parse_threads)]
    pub threads: Option<usize>,
}

impl ThreadArgs {
    /// The number that was asked for, or else one for each core.
    pub fn count(&self) -> usize {
        thread_count(self.threads.unwrap_or(0))
    }

    /// Runs `work` where rayon's parallel iterators use these threads.
    #[cfg(any(feature = "go", feature = "ewn"))]
    pub fn run<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        crate::system::threads::thread_pool(self.count())?.install(work)
    }
}

/// The parser gives the warning, because it runs once however often the value is used.
fn parse_threads(text: &str) -> Result<usize> {
    match text.parse::<NonZero<usize>>() {
        Ok(threads) if threads.get() <= MAX_THREADS => Ok(threads.get()),
        Err(error) if *error.kind() != IntErrorKind::PosOverflow => Err(Error::usage("expected a number above 0")),
        _ => {
            super::say(format_args!("warning: --threads {text} is over the limit; using {MAX_THREADS} threads"));
            Ok(MAX_THREADS)
        }
    }
}
