//! Checks and counts text by table lookups, with AVX2 and AVX-512.
//!
//! Masks would leave the vector registers three times a block. Summing in byte lanes takes a third of the
//! instructions, which shows even at the speed of memory.

use std::arch::x86_64::*;

use super::lanes::Tally;
use super::layout::{BLOCK, Block};
use super::x86::{Avx2, Avx512, split_sums};
use crate::board::Counts;
use crate::board::planes::CellBytes;

/// The operations on vectors of bytes that the lookup needs.
pub(super) trait Vectors: Copy {
    type Vector: Copy;
    const BYTES: usize = size_of::<Self::Vector>();

    fn load(self, bytes: &[u8]) -> Self::Vector;
    fn xor(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn and(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn or(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn add(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    /// Gives the table's entry for each byte's low nibble, or 0 if its top bit is set.
    fn look_up(self, table: Self::Vector, bytes: Self::Vector) -> Self::Vector;
    /// Sums the low nibbles as Black's stones, and the high ones as White's.
    fn sum_nibbles(self, sums: Self::Vector) -> Counts;
    fn is_zero(self, bytes: Self::Vector) -> bool;
}

macro_rules! binary_operations {
    ($($name:ident $intrinsic:ident),*) => {$(
        #[inline(always)]
        fn $name(self, one: Self::Vector, other: Self::Vector) -> Self::Vector {
            // SAFETY: `detect` found the instruction set.
            unsafe { $intrinsic(one, other) }
        }
    )*};
}

impl Vectors for Avx512 {
    type Vector = __m512i;

    binary_operations!(xor _mm512_xor_si512, and _mm512_and_si512, or _mm512_or_si512);
    binary_operations!(add _mm512_add_epi8, look_up _mm512_shuffle_epi8);

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> __m512i {
        // SAFETY: `detect` found AVX-512, and the slice has the bytes that are loaded.
        unsafe { _mm512_loadu_si512(bytes[..Self::BYTES].as_ptr().cast()) }
    }

    #[inline(always)]
    fn sum_nibbles(self, sums: __m512i) -> Counts {
        // SAFETY: `detect` found AVX-512BW.
        unsafe {
            let zero = _mm512_setzero_si512();
            let black = _mm512_sad_epu8(_mm512_and_si512(sums, _mm512_set1_epi8(15)), zero);
            let white = _mm512_slli_epi64::<12>(_mm512_sub_epi64(_mm512_sad_epu8(sums, zero), black));
            split_sums(_mm512_reduce_add_epi64(_mm512_or_si512(black, white)))
        }
    }

    #[inline(always)]
    fn is_zero(self, bytes: __m512i) -> bool {
        // SAFETY: `detect` found AVX-512.
        unsafe { _mm512_test_epi64_mask(bytes, bytes) == 0 }
    }
}

impl Vectors for Avx2 {
    type Vector = __m256i;

    binary_operations!(xor _mm256_xor_si256, and _mm256_and_si256, or _mm256_or_si256);
    binary_operations!(add _mm256_add_epi8, look_up _mm256_shuffle_epi8);

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> __m256i {
        // SAFETY: `detect` found AVX2, and the slice has the bytes that are loaded.
        unsafe { _mm256_loadu_si256(bytes[..Self::BYTES].as_ptr().cast()) }
    }

    #[inline(always)]
    fn sum_nibbles(self, sums: __m256i) -> Counts {
        // SAFETY: `detect` found AVX2.
        unsafe {
            let zero = _mm256_setzero_si256();
            let black = _mm256_sad_epu8(_mm256_and_si256(sums, _mm256_set1_epi8(15)), zero);
            let white = _mm256_slli_epi64::<12>(_mm256_sub_epi64(_mm256_sad_epu8(sums, zero), black));
            let both = _mm256_or_si256(black, white);
            let halves = _mm_add_epi64(_mm256_castsi256_si128(both), _mm256_extracti128_si256::<1>(both));
            split_sums(_mm_cvtsi128_si64(_mm_add_epi64(halves, _mm_unpackhi_epi64(halves, halves))))
        }
    }

    #[inline(always)]
    fn is_zero(self, bytes: __m256i) -> bool {
        // SAFETY: `detect` found AVX2.
        unsafe { _mm256_testz_si256(bytes, bytes) == 1 }
    }
}

/// A byte XOR the empty board's is 0, or on a cell one of three differences, which alone find themselves in a table.
#[derive(Clone, Copy)]
pub(super) struct Lookup<V: Vectors> {
    vectors: V,
    differences: V::Vector,
    /// 1 for a black stone and 16 for a white one.
    weights: V::Vector,
    wrong: V::Vector,
}

impl<V: Vectors> Lookup<V> {
    /// Returns `None` for symbols that their low nibbles do not tell apart.
    #[inline(always)]
    pub fn new(vectors: V, CellBytes { empty, black, white, star }: CellBytes) -> Option<Self> {
        let (mut differences, mut weights) = ([0; 16], [0; 16]);
        let symbols = [(empty, 0), (star, 0), (black, 1), (white, 16)].map(|(symbol, weight)| (symbol ^ empty, weight));
        for (difference, weight) in symbols {
            (differences[usize::from(difference % 16)], weights[usize::from(difference % 16)]) = (difference, weight);
        }
        if symbols.iter().any(|&(it, _)| !it.is_ascii() || differences[usize::from(it % 16)] != it) {
            return None;
        }
        let differences = vectors.load([differences; BLOCK / 16].as_flattened());
        let weights = vectors.load([weights; BLOCK / 16].as_flattened());
        Some(Lookup { vectors, differences, weights, wrong: vectors.load(&[0; BLOCK]) })
    }
}

impl<V: Vectors> Tally for Lookup<V> {
    #[inline(always)]
    fn count(&mut self, blocks: &[Block], text: &[u8]) -> Counts {
        let (vectors, mut counts) = (self.vectors, Counts::default());
        // A lane's sums must fit a nibble.
        let most = 15 * V::BYTES / BLOCK;
        let mut sums = vectors.load(&[0; BLOCK]);
        for (index, (bytes, block)) in text.as_chunks::<BLOCK>().0.iter().zip(blocks).enumerate() {
            let is_last = index + 1 == blocks.len();
            for part in 0..BLOCK / V::BYTES {
                let at = part * V::BYTES;
                let mut difference = vectors.xor(vectors.load(&bytes[at..]), vectors.load(&block.template[at..]));
                if is_last {
                    difference = vectors.and(difference, vectors.load(&block.board_bytes[at..]));
                }
                let found = vectors.look_up(self.differences, difference);
                let allowed = vectors.and(found, vectors.load(&block.cell_bytes[at..]));
                self.wrong = vectors.or(self.wrong, vectors.xor(difference, allowed));
                sums = vectors.add(sums, vectors.look_up(self.weights, difference));
            }
            if is_last || (index + 1) % most == 0 {
                let Counts { black, white } = vectors.sum_nibbles(sums);
                counts = Counts { black: counts.black + black, white: counts.white + white };
                sums = vectors.load(&[0; BLOCK]);
            }
        }
        counts
    }

    #[inline(always)]
    fn is_sound(&self) -> bool {
        self.vectors.is_zero(self.wrong)
    }
}
