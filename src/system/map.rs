//! Maps parts of files, and survives their truncation.
//!
//! Touching a mapped page that the file no longer has raises SIGBUS. Our handler puts zeros in
//! place of the whole mapping and marks it, so the reader runs on and its caller reports the loss.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::fs::File;
use std::ops::Deref;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use memmap2::{Mmap, MmapOptions};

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

/// A read-only mapping of part of a file.
pub struct Mapping {
    map: Mmap,
    entry: &'static Entry,
}

impl Mapping {
    /// Maps `len` bytes from `offset`. Returns `None` if that fails, and the caller should then read them.
    pub fn new(file: &File, offset: u64, len: usize) -> Option<Mapping> {
        Mapping::with_options(file, MmapOptions::new().offset(offset).len(len))
    }

    /// Like [`new`](Self::new), but has the system fill the page tables at once (`MAP_POPULATE`).
    pub fn populated(file: &File, offset: u64, len: usize) -> Option<Mapping> {
        Mapping::with_options(file, MmapOptions::new().offset(offset).len(len).populate())
    }

    fn with_options(file: &File, options: &MmapOptions) -> Option<Mapping> {
        ensure_guarded().then_some(())?;
        // SAFETY: another process may change the file under the mapping. Readers use the bytes only
        // as data behind bounds checks, and the handler deals with pages that vanish.
        let map = unsafe { options.map(file) }.ok()?;
        let entry = ENTRIES.iter().find(|entry| !entry.taken.swap(true, SeqCst))?;
        let address = map.as_ptr() as usize;
        entry.lost.store(false, SeqCst);
        entry.start.store(address - address % rustix::param::page_size(), SeqCst);
        entry.end.store(address + map.len(), SeqCst);
        Some(Mapping { map, entry })
    }

    /// Whether some of the bytes could not be read, so that all now read as zeros.
    pub fn is_lost(&self) -> bool {
        self.entry.lost.load(SeqCst)
    }
}

impl Deref for Mapping {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.map
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        self.entry.end.store(0, SeqCst);
        self.entry.taken.store(false, SeqCst);
    }
}

/// Whether `ulimit -v` leaves room to map `len` bytes beside the heap and the threads.
pub(crate) fn address_space_allows(len: u64) -> bool {
    let limit = rustix::process::getrlimit(rustix::process::Resource::As).current;
    limit.is_none_or(|limit| limit > len.saturating_add(1 << 30))
}

/// Makes sure that our SIGBUS handler runs first, and returns whether it does. Other code, such as Python's
/// `faulthandler`, may have replaced it since a mapping was made. This costs one system call.
pub(crate) fn ensure_guarded() -> bool {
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
