//! The state that all tasks of one run share.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use super::cancel::Cancel;
use super::inventory::Inventory;
use crate::pipeline::{BufferPool, lock};
use crate::settings::ReadSettings;

/// The settings, buffers and progress of one run.
#[derive(Default)]
pub(crate) struct Context {
    pub settings: ReadSettings,
    pub(super) buffers: BufferPool,
    /// Set by the pipeline once the run is over, so that tasks stop reading.
    pub(super) ended: AtomicBool,
    pub(super) cancel: Cancel,
    pub(super) bytes_read: Arc<AtomicU64>,
    inventory: Mutex<Inventory>,
}

impl Context {
    pub fn new(settings: ReadSettings) -> Context {
        Context { settings, ..Context::default() }
    }

    pub fn with_cancel(settings: ReadSettings, cancel: &Cancel) -> Context {
        Context { settings, cancel: cancel.clone(), ..Context::default() }
    }

    /// Returns the number of bytes taken from files and pipes so far.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read.load(Ordering::Relaxed)
    }

    pub fn inventory(&self) -> MutexGuard<'_, Inventory> {
        lock(&self.inventory)
    }

    pub(super) fn add_progress(&self, bytes: usize) {
        self.bytes_read.fetch_add(bytes as u64, Ordering::Relaxed);
    }

    pub(super) fn undo_progress(&self, bytes: usize) {
        self.bytes_read.fetch_sub(bytes as u64, Ordering::Relaxed);
    }

    /// Fails once the run has ended or been cancelled, so that a task stops reading.
    pub(super) fn check_running(&self) -> io::Result<()> {
        if self.ended.load(Ordering::Relaxed) || self.cancel.is_requested() {
            return Err(io::Error::other("the run has ended"));
        }
        Ok(())
    }
}
