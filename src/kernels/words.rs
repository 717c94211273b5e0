//! Vectors of four words, for the loops over bit planes. The compiler does not vectorise those well by itself.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use super::lanes::{Lanes, Portable};
#[cfg(target_arch = "x86_64")]
use super::x86::Avx2;

pub(super) const VECTOR_BYTES: usize = 32;

/// Each operation works on the four words apart, and wraps.
pub(super) trait Words: Lanes {
    type Vector: Copy;

    fn pack(self, words: [u64; 4]) -> Self::Vector;
    fn unpack(self, vector: Self::Vector) -> [u64; 4];
    fn load_words(self, bytes: &[u8; VECTOR_BYTES]) -> Self::Vector;
    fn and(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn xor(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn add(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn shift_right(self, vector: Self::Vector, bits: u32) -> Self::Vector;
    fn multiply(self, vector: Self::Vector, factor: u64) -> Self::Vector;
}

#[inline(always)]
fn each(one: [u64; 4], other: [u64; 4], operation: impl Fn(u64, u64) -> u64) -> [u64; 4] {
    [operation(one[0], other[0]), operation(one[1], other[1]), operation(one[2], other[2]), operation(one[3], other[3])]
}

impl Words for Portable {
    type Vector = [u64; 4];

    #[inline(always)]
    fn pack(self, words: [u64; 4]) -> [u64; 4] {
        words
    }

    #[inline(always)]
    fn unpack(self, vector: [u64; 4]) -> [u64; 4] {
        vector
    }

    #[inline(always)]
    fn load_words(self, bytes: &[u8; VECTOR_BYTES]) -> [u64; 4] {
        each([0, 1, 2, 3], [0; 4], |index, _| u64::from_le_bytes(bytes.as_chunks().0[index as usize]))
    }

    #[inline(always)]
    fn and(self, one: [u64; 4], other: [u64; 4]) -> [u64; 4] {
        each(one, other, |one, other| one & other)
    }

    #[inline(always)]
    fn xor(self, one: [u64; 4], other: [u64; 4]) -> [u64; 4] {
        each(one, other, |one, other| one ^ other)
    }

    #[inline(always)]
    fn add(self, one: [u64; 4], other: [u64; 4]) -> [u64; 4] {
        each(one, other, u64::wrapping_add)
    }

    #[inline(always)]
    fn shift_right(self, vector: [u64; 4], bits: u32) -> [u64; 4] {
        each(vector, [bits.into(); 4], |word, bits| word >> bits)
    }

    #[inline(always)]
    fn multiply(self, vector: [u64; 4], factor: u64) -> [u64; 4] {
        each(vector, [factor; 4], u64::wrapping_mul)
    }
}

#[cfg(target_arch = "x86_64")]
impl Words for Avx2 {
    type Vector = __m256i;

    #[inline(always)]
    fn pack(self, words: [u64; 4]) -> __m256i {
        // SAFETY: both types are 32 bytes, of which any are valid.
        unsafe { std::mem::transmute(words) }
    }

    #[inline(always)]
    fn unpack(self, vector: __m256i) -> [u64; 4] {
        // SAFETY: both types are 32 bytes, of which any are valid.
        unsafe { std::mem::transmute(vector) }
    }

    #[inline(always)]
    fn load_words(self, bytes: &[u8; VECTOR_BYTES]) -> __m256i {
        super::x86_lookup::Vectors::load(self, bytes)
    }

    #[inline(always)]
    fn and(self, one: __m256i, other: __m256i) -> __m256i {
        // SAFETY: `detect` found AVX2.
        unsafe { _mm256_and_si256(one, other) }
    }

    #[inline(always)]
    fn xor(self, one: __m256i, other: __m256i) -> __m256i {
        // SAFETY: `detect` found AVX2.
        unsafe { _mm256_xor_si256(one, other) }
    }

    #[inline(always)]
    fn add(self, one: __m256i, other: __m256i) -> __m256i {
        // SAFETY: `detect` found AVX2.
        unsafe { _mm256_add_epi64(one, other) }
    }

    #[inline(always)]
    fn shift_right(self, vector: __m256i, bits: u32) -> __m256i {
        // SAFETY: `detect` found AVX2.
        unsafe { _mm256_srl_epi64(vector, _mm_cvtsi32_si128(bits as i32)) }
    }

    /// AVX2 multiplies only halves of words.
    #[inline(always)]
    fn multiply(self, vector: __m256i, factor: u64) -> __m256i {
        let (low, high) = (self.pack([factor; 4]), self.pack([factor >> 32; 4]));
        // SAFETY: `detect` found AVX2.
        unsafe {
            let crossed = self.add(_mm256_mul_epu32(self.shift_right(vector, 32), low), _mm256_mul_epu32(vector, high));
            self.add(_mm256_mul_epu32(vector, low), _mm256_slli_epi64::<32>(crossed))
        }
    }
}

/// Evaluates `$work` with `$words` bound to the best [`Words`] of a kernel, and under its instructions.
macro_rules! with_words {
    ($kernel:expr, |$words:ident| $work:expr) => {
        match $kernel.0 {
            #[cfg(target_arch = "x86_64")]
            super::Choice::Avx512(lanes) => {
                let $words = lanes.avx2();
                lanes.vectorize(
                    #[inline(always)]
                    || $work,
                )
            }
            #[cfg(target_arch = "x86_64")]
            super::Choice::Avx2($words) => $words.vectorize(
                #[inline(always)]
                || $work,
            ),
            _ => {
                let $words = super::lanes::Portable;
                $work
            }
        }
    };
}
pub(super) use with_words;
