//! Stops runs from another thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::Result;

#[derive(Clone, Debug, Default)]
pub(crate) struct Cancel(Arc<AtomicBool>);

impl Cancel {
    #[cfg(feature = "python")]
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// The flag itself, for work that watches one.
    #[cfg(all(feature = "cli", feature = "go"))]
    pub fn flag(&self) -> &AtomicBool {
        &self.0
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<()> {
        if self.is_requested() { Err(std::io::Error::other("the run was cancelled").into()) } else { Ok(()) }
    }
}
