//! Lets a mapping survive the truncation of its file.
//!
//! Touching a mapped page that the file no longer has raises SIGBUS. Our handler puts zeros in
//! place of the whole mapping and marks it, so the reader runs on and its caller reports the loss.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use super::sigbus;

/// The addresses of one live mapping. `end` is 0 while they are not valid.
struct Entry {
    taken: AtomicBool,
    start: AtomicUsize,
    end: AtomicUsize,
    lost: AtomicBool,
}

static ENTRIES: [Entry; 512] = [const {
    Entry {
        taken: AtomicBool::new(false),
        start: AtomicUsize::new(0),
        end: AtomicUsize::new(0),
        lost: AtomicBool::new(false),
    }
}; 512];

/// Makes a mapping known to the handler. It must be dropped before the mapping is.
pub struct Watch(&'static Entry);

impl Watch {
    /// Returns `None` if too many mappings are watched already.
    pub fn new(mapped: &[u8]) -> Option<Watch> {
        let entry = ENTRIES.iter().find(|entry| !entry.taken.swap(true, SeqCst))?;
        let address = mapped.as_ptr() as usize;
        entry.lost.store(false, SeqCst);
        entry.start.store(address - address % rustix::param::page_size(), SeqCst);
        entry.end.store(address + mapped.len(), SeqCst);
        Some(Watch(entry))
    }

    pub fn is_lost(&self) -> bool {
        self.0.lost.load(SeqCst)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.0.end.store(0, SeqCst);
        self.0.taken.store(false, SeqCst);
    }
}

/// Makes sure that our SIGBUS handler runs first, and returns whether it does. Other code, such as Python's
/// `faulthandler`, may have replaced it since a mapping was made. This costs one system call.
pub fn ensure_guarded() -> bool {
    sigbus::install(replace_with_zeros)
}

/// Replaces the mapping that holds `address`. Returns false if there is none. It runs in a signal handler.
fn replace_with_zeros(address: usize) -> bool {
    for entry in &ENTRIES {
        let (end, start) = (entry.end.load(SeqCst), entry.start.load(SeqCst));
        // Reading `end` again rules out a pair taken from two mappings that used the entry in turn.
        if (start..end).contains(&address) && entry.end.load(SeqCst) == end {
            entry.lost.store(true, SeqCst);
            let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_FIXED;
            // SAFETY: the range is a mapping that the faulting thread borrows, so it stays ours until
            // the handler returns. `mmap` is a bare system call, fit for a signal handler.
            if unsafe { libc::mmap(start as *mut c_void, end - start, libc::PROT_READ, flags, -1, 0) }
                != libc::MAP_FAILED
            {
                return true;
            }
        }
    }
    false
}
