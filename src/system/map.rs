//! Maps parts of files, and survives their truncation.
#![allow(unsafe_code)]

use std::fs::File;
use std::ops::Deref;

use memmap2::{Mmap, MmapOptions};

use super::os::limits::address_space_limit;
use super::os::truncation::Watch;
pub(crate) use super::os::truncation::ensure_guarded;

/// A read-only mapping of part of a file.
pub struct Mapping {
    /// It comes first, so that it is dropped first.
    watch: Watch,
    map: Mmap,
}

impl Mapping {
    /// Maps `len` bytes from `offset`. Returns `None` if that fails, and the caller should then read them.
    pub fn new(file: &File, offset: u64, len: usize) -> Option<Mapping> {
        ensure_guarded().then_some(())?;
        // SAFETY: another process may change the file under the mapping. Readers use the bytes only
        // as data behind bounds checks, and copy them before they make a `str` of them. The handler
        // deals with pages that vanish.
        let map = unsafe { MmapOptions::new().offset(offset).len(len).map(file) }.ok()?;
        Some(Mapping { watch: Watch::new(&map)?, map })
    }

    /// Whether some of the bytes could not be read, so that all now read as zeros.
    pub fn is_lost(&self) -> bool {
        self.watch.is_lost()
    }
}

impl Deref for Mapping {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.map
    }
}

/// Whether there is room to map `len` bytes beside the heap and the threads.
pub(crate) fn address_space_allows(len: u64) -> bool {
    address_space_limit().is_none_or(|limit| limit > len.saturating_add(1 << 30))
}
