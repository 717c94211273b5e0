//! The x86-64 kernels for packed boards: VPOPCNT, AVX2 and POPCNT.

use std::arch::x86_64::*;

use super::popcount::{self, Popcount, Words, tail_mask};
use super::x86::{Avx2, Avx512, split_sums};
use super::x86_lookup::Vectors;
use crate::board::{Counts, Size};

/// AVX-512 with VPOPCNTDQ, which the first CPUs with AVX-512 lack.
#[derive(Clone, Copy)]
struct Vpopcnt;

impl Avx512 {
    pub fn count_planes(self, size: Size, boards: &[u8], out: &mut Vec<Counts>) -> bool {
        #[target_feature(enable = "avx512f,avx512bw,avx512vpopcntdq,bmi2")]
        fn enabled(size: Size, boards: &[u8], out: &mut Vec<Counts>) -> bool {
            popcount::count(Vpopcnt, size, boards, out)
        }
        if !is_x86_feature_detected!("avx512vpopcntdq") {
            return self.avx2().count_planes(size, boards, out);
        }
        // SAFETY: VPOPCNTDQ was found just above, and `detect` found the rest.
        unsafe { enabled(size, boards, out) }
    }
}

impl Popcount for Vpopcnt {
    #[inline(always)]
    fn board(self, black: &[u8], white: &[u8]) -> (Counts, bool) {
        // SAFETY: only `Avx512::count_planes` makes this value, after its check. Each load is masked
        // to the length of its slice.
        unsafe {
            let (mut sums, mut both) = (_mm512_setzero_si512(), 0);
            for (black, white) in black.chunks(64).zip(white.chunks(64)) {
                let black = _mm512_maskz_loadu_epi8(u64::MAX >> (64 - black.len()), black.as_ptr().cast());
                let white = _mm512_maskz_loadu_epi8(u64::MAX >> (64 - white.len()), white.as_ptr().cast());
                let white_ones = _mm512_slli_epi64::<16>(_mm512_popcnt_epi64(white));
                sums = _mm512_add_epi64(sums, _mm512_or_si512(_mm512_popcnt_epi64(black), white_ones));
                both |= _mm512_test_epi64_mask(black, white);
            }
            (split_sums(_mm512_reduce_add_epi64(sums)), both != 0)
        }
    }
}

impl Avx2 {
    pub fn count_planes(self, size: Size, boards: &[u8], out: &mut Vec<Counts>) -> bool {
        #[target_feature(enable = "avx2,popcnt")]
        fn enabled(lanes: Avx2, size: Size, boards: &[u8], out: &mut Vec<Counts>) -> bool {
            popcount::count(lanes, size, boards, out)
        }
        // SAFETY: `detect` found these features.
        unsafe { enabled(self, size, boards, out) }
    }

    /// Counts the bits of each byte by a table lookup for each nibble.
    #[inline(always)]
    fn ones(self, bytes: __m256i) -> __m256i {
        // SAFETY: `detect` found AVX2.
        unsafe {
            let table = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
            let low = _mm256_and_si256(bytes, _mm256_set1_epi8(15));
            let high = _mm256_and_si256(_mm256_srli_epi16::<4>(bytes), _mm256_set1_epi8(15));
            _mm256_add_epi8(_mm256_shuffle_epi8(table, low), _mm256_shuffle_epi8(table, high))
        }
    }
}

impl Popcount for Avx2 {
    #[inline(always)]
    fn board(self, black: &[u8], white: &[u8]) -> (Counts, bool) {
        let (Some(black_tail), Some(white_tail)) = (black.last_chunk::<32>(), white.last_chunk::<32>()) else {
            return Words.board(black, white);
        };
        // SAFETY: `detect` found AVX2.
        unsafe {
            let mask = self.load(&tail_mask::<32>(black.len()));
            let black_tail = _mm256_and_si256(self.load(black_tail), mask);
            let white_tail = _mm256_and_si256(self.load(white_tail), mask);
            // The largest plane takes 11 steps of at most 8 a lane, so the lanes cannot wrap.
            let (mut black_sums, mut white_sums) = (self.ones(black_tail), self.ones(white_tail));
            let mut both = _mm256_and_si256(black_tail, white_tail);
            for (black, white) in black.as_chunks::<32>().0.iter().zip(white.as_chunks::<32>().0) {
                let (black, white) = (self.load(black), self.load(white));
                black_sums = _mm256_add_epi8(black_sums, self.ones(black));
                white_sums = _mm256_add_epi8(white_sums, self.ones(white));
                both = _mm256_or_si256(both, _mm256_and_si256(black, white));
            }
            let white_sums = _mm256_slli_epi64::<16>(_mm256_sad_epu8(white_sums, _mm256_setzero_si256()));
            let sums = _mm256_or_si256(_mm256_sad_epu8(black_sums, _mm256_setzero_si256()), white_sums);
            let halves = _mm_add_epi64(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
            (
                split_sums(_mm_cvtsi128_si64(halves) + _mm_extract_epi64::<1>(halves)),
                _mm256_testz_si256(both, both) == 0,
            )
        }
    }
}
