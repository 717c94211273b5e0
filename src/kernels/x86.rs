//! The x86-64 instruction sets: AVX-512, AVX2 and SSE2.

use std::arch::x86_64::*;

use super::fused;
use super::lanes::{Lanes, Masking};
use super::layout::{BLOCK, Layout};
use super::x86_lookup::{Lookup, Vectors};
use crate::board::Counts;

/// Splits a number that holds White's sum in the 16 bits above Black's.
#[inline(always)]
pub(super) fn split_sums(sums: i64) -> Counts {
    Counts { black: sums as u16, white: (sums >> 16) as u16 }
}

/// Counts by table where the symbols allow it.
#[inline(always)]
pub(super) fn count(vectors: impl Vectors + Lanes, layout: &Layout, text: &[u8], out: &mut Vec<Counts>) {
    match Lookup::new(vectors, layout.symbols) {
        Some(lookup) => fused::count(lookup, layout, text, out),
        None => fused::count(Masking::new(vectors, layout), layout, text, out),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        (Avx2::detect().is_some() && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw"))
            .then_some(Self(()))
    }

    /// `detect` finds AVX2 too.
    pub fn avx2(self) -> Avx2 {
        Avx2(())
    }

    pub fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512f,avx512bw,bmi1,bmi2,popcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `detect` found these features.
        unsafe { enabled(work) }
    }
}

impl Lanes for Avx512 {
    #[inline(always)]
    fn equal(self, bytes: &[u8; BLOCK], others: &[u8; BLOCK]) -> u64 {
        // SAFETY: `detect` found AVX-512BW.
        unsafe { _mm512_cmpeq_epi8_mask(self.load(bytes), self.load(others)) }
    }

    #[inline(always)]
    fn gather(self, bits: u64, mask: u64) -> u64 {
        self.avx2().gather(bits, mask)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let has_bmi = is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2");
        (is_x86_feature_detected!("avx2") && has_bmi && is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }

    pub fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `detect` found these features.
        unsafe { enabled(work) }
    }
}

impl Lanes for Avx2 {
    #[inline(always)]
    fn equal(self, bytes: &[u8; BLOCK], others: &[u8; BLOCK]) -> u64 {
        let mut bits = 0;
        for at in [0, 32] {
            let (bytes, others) = (self.load(&bytes[at..]), self.load(&others[at..]));
            // SAFETY: `detect` found AVX2.
            bits |= u64::from(unsafe { _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, others)) } as u32) << at;
        }
        bits
    }

    #[inline(always)]
    fn gather(self, bits: u64, mask: u64) -> u64 {
        // SAFETY: `detect` found BMI2.
        unsafe { _pext_u64(bits, mask) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sse2;

impl Sse2 {
    /// Runs `work` with POPCNT, if the CPU has that.
    pub fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "popcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the feature is found just before the call.
        if is_x86_feature_detected!("popcnt") { unsafe { enabled(work) } } else { work() }
    }
}

impl Lanes for Sse2 {
    #[inline(always)]
    fn equal(self, bytes: &[u8; BLOCK], others: &[u8; BLOCK]) -> u64 {
        let mut bits = 0;
        for at in [0, 16, 32, 48] {
            // SAFETY: SSE2 is part of x86-64, and `at + 16` is within both arrays.
            unsafe {
                let load = |array: &[u8; BLOCK]| _mm_loadu_si128(array.as_ptr().add(at).cast());
                bits |= u64::from(_mm_movemask_epi8(_mm_cmpeq_epi8(load(bytes), load(others))) as u16) << at;
            }
        }
        bits
    }
}
