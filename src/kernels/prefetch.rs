//! Prefetches memory before it is needed.

use super::layout::BLOCK;

/// The hardware prefetches only within a page, so this reaches into the next.
const DISTANCE: usize = 4096;

/// Prefetches the `len` bytes that lie a fixed distance after the start of `bytes`.
#[inline(always)]
pub(super) fn prefetch_ahead(bytes: &[u8], len: usize) {
    for line in 0..len.div_ceil(BLOCK) {
        prefetch(bytes.as_ptr().wrapping_add(DISTANCE + line * BLOCK));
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
    let (records, tail) = bytes.as_chunks::<{ LINES * BLOCK }>();
    let mut sums = [0; BLOCK];
    for record in records {
        if prefetch {
            prefetch_ahead(record, record.len());
        }
        for block in record.as_chunks::<BLOCK>().0 {
            sums = std::array::from_fn(|lane| sums[lane] ^ block[lane]);
        }
    }
    sums.iter().chain(tail).fold(0, |sum, byte| sum ^ byte)
}
