//! Prefetches memory before it is needed.

use super::layout::BLOCK;

pub(super) const PAGE: usize = 4096;
/// Records are read in groups of this many: one for each cache line of a page.
pub(super) const GROUP: usize = PAGE / BLOCK;

/// Prefetches the next group of records while one group is read.
///
/// The hardware prefetches within a page, and can follow several pages at once. So for each record,
/// this prefetches one line from each page of the next group, which is faster than prefetching in order.
pub(super) struct Prefetcher {
    line: *const u8,
    pages: usize,
}

impl Prefetcher {
    /// Starts at the group at the start of `bytes`, whose records take up to `lines` cache lines each.
    #[inline(always)]
    pub fn new(bytes: &[u8], lines: usize) -> Prefetcher {
        Prefetcher {
            line: bytes.as_ptr().wrapping_add(lines * PAGE).map_addr(|address| address & !(PAGE - 1)),
            pages: lines,
        }
    }

    #[inline(always)]
    pub fn step(&mut self) {
        for page in 0..self.pages {
            prefetch(self.line.wrapping_add(page * PAGE));
        }
        self.line = self.line.wrapping_add(BLOCK);
    }
}

/// Hints that `address` will be read soon. It need not be valid.
#[inline(always)]
pub(crate) fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    // Other CPUs have not been measured, and are left to their own prefetchers.
    let _ = address;
}

/// The XOR of all bytes, read as fast as the kernels could read them.
#[inline(always)]
pub(super) fn xor(bytes: &[u8], prefetch: bool) -> u8 {
    const LINES: usize = 6;
    let (groups, tail) = bytes.as_chunks::<{ LINES * PAGE }>();
    let mut sums = [0; BLOCK];
    for group in groups {
        let mut prefetcher = Prefetcher::new(group, LINES);
        for record in group.as_chunks::<BLOCK>().0.as_chunks::<LINES>().0 {
            if prefetch {
                prefetcher.step();
            }
            for block in record {
                sums = std::array::from_fn(|lane| sums[lane] ^ block[lane]);
            }
        }
    }
    sums.iter().chain(tail).fold(0, |sum, byte| sum ^ byte)
}
