//! The x86-64 kernels for text: AVX-512, AVX2 and SSE2.

use std::arch::x86_64::*;

use super::fused::{self, Lanes, Masks};
use super::layout::{BLOCK, Block, Layout};
use crate::batch::Boards;
use crate::board::Counts;
use crate::board::planes::Symbols;

/// Splits a number that holds White's sum in the 16 bits above Black's.
#[inline(always)]
pub(super) fn split_sums(sums: i64) -> Counts {
    Counts { black: sums as u16, white: (sums >> 16) as u16 }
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

    pub fn scan(self, layout: &Layout, text: &[u8], planes: bool, out: &mut Boards) {
        #[target_feature(enable = "avx512f,avx512bw,bmi2,popcnt")]
        fn enabled(lanes: Avx512, layout: &Layout, text: &[u8], planes: bool, out: &mut Boards) {
            fused::scan(lanes, layout, text, planes, out);
        }
        // SAFETY: `detect` found these features.
        unsafe { enabled(self, layout, text, planes, out) }
    }

    pub fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512f,avx512bw,bmi2,popcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `detect` found these features.
        unsafe { enabled(work) }
    }
}

impl Lanes for Avx512 {
    /// Masks would leave the vector registers three times a block. Summing in byte lanes takes a third
    /// of the instructions, which shows even at the speed of memory.
    #[inline(always)]
    fn count_board(self, symbols: Symbols, blocks: &[Block], text: &[u8]) -> Option<Counts> {
        // A lane holds Black's sum in its low nibble and White's in its high one.
        if blocks.len() > 15 || symbols != Symbols::TEXT {
            return fused::mask_board::<Self, false>(self, symbols, blocks, text, &mut []);
        }
        // SAFETY: `detect` found AVX-512BW, and each load reads one whole array.
        unsafe {
            // Tables by a byte's low nibble, which is 0, 1 and 3 for `0`, `1` and `#`. No other byte
            // finds itself in the first.
            let table = |entries| _mm512_broadcast_i32x4(_mm_cvtsi32_si128(i32::from_le_bytes(entries)));
            let (cells, weights, zero) = (table(*b"01\0#"), table([16, 1, 0, 0]), _mm512_setzero_si512());
            let (mut wrong, mut sums) = (zero, zero);
            for (index, (bytes, block)) in text.as_chunks::<BLOCK>().0.iter().zip(blocks).enumerate() {
                let template = _mm512_loadu_si512(block.template.as_ptr().cast());
                let mut bytes = _mm512_loadu_si512(bytes.as_ptr().cast());
                if index + 1 == blocks.len() {
                    bytes = _mm512_mask_mov_epi8(bytes, block.beyond, template);
                }
                let expected = _mm512_mask_shuffle_epi8(template, block.cells, cells, bytes);
                wrong = _mm512_or_si512(wrong, _mm512_xor_si512(bytes, expected));
                sums = _mm512_add_epi8(sums, _mm512_maskz_shuffle_epi8(block.cells, weights, bytes));
            }
            let black = _mm512_sad_epu8(_mm512_and_si512(sums, _mm512_set1_epi8(15)), zero);
            let white = _mm512_slli_epi64::<12>(_mm512_sub_epi64(_mm512_sad_epu8(sums, zero), black));
            let counts = split_sums(_mm512_reduce_add_epi64(_mm512_or_si512(black, white)));
            (_mm512_test_epi64_mask(wrong, wrong) == 0).then_some(counts)
        }
    }

    #[inline(always)]
    fn classify(self, bytes: &[u8; BLOCK], template: &[u8; BLOCK], symbols: Symbols) -> Masks {
        // SAFETY: `detect` found AVX-512BW, and each load reads one whole array.
        unsafe {
            let bytes = _mm512_loadu_si512(bytes.as_ptr().cast());
            Masks {
                black: _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(symbols.black as i8)),
                white: _mm512_cmpeq_epi8_mask(bytes, _mm512_set1_epi8(symbols.white as i8)),
                as_template: _mm512_cmpeq_epi8_mask(bytes, _mm512_loadu_si512(template.as_ptr().cast())),
            }
        }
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
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("popcnt"))
            .then_some(Self(()))
    }

    pub fn scan(self, layout: &Layout, text: &[u8], planes: bool, out: &mut Boards) {
        #[target_feature(enable = "avx2,bmi2,popcnt")]
        fn enabled(lanes: Avx2, layout: &Layout, text: &[u8], planes: bool, out: &mut Boards) {
            fused::scan(lanes, layout, text, planes, out);
        }
        // SAFETY: `detect` found these features.
        unsafe { enabled(self, layout, text, planes, out) }
    }

    pub fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi2,popcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `detect` found these features.
        unsafe { enabled(work) }
    }
}

impl Lanes for Avx2 {
    /// Checks by table and sums in byte lanes, like the AVX-512 kernel.
    #[inline(always)]
    fn count_board(self, symbols: Symbols, blocks: &[Block], text: &[u8]) -> Option<Counts> {
        // A lane holds Black's sum in its low nibble and White's in its high one, and each block adds up to 2.
        if blocks.len() > 7 || symbols != Symbols::TEXT {
            return fused::mask_board::<Self, false>(self, symbols, blocks, text, &mut []);
        }
        const BLACK: u8 = b'1' ^ b'#';
        const WHITE: u8 = b'0' ^ b'#';
        // SAFETY: `detect` found AVX2, and `at + 32` is within each array that is loaded from.
        unsafe {
            // A byte XOR the empty board's is 0, or on a cell BLACK or WHITE, whose low nibbles are 2 and 3.
            // No other value finds itself in the first table.
            let table = |entries| _mm256_broadcastsi128_si256(_mm_cvtsi32_si128(i32::from_le_bytes(entries)));
            let (stones, weights, zero) = (table([0, 0, BLACK, WHITE]), table([0, 0, 1, 16]), _mm256_setzero_si256());
            let (mut wrong, mut sums) = (zero, zero);
            for (index, (bytes, block)) in text.as_chunks::<BLOCK>().0.iter().zip(blocks).enumerate() {
                for at in [0, 32] {
                    let load = |array: &[u8; BLOCK]| _mm256_loadu_si256(array.as_ptr().add(at).cast());
                    let mut difference = _mm256_xor_si256(load(bytes), load(&block.template));
                    if index + 1 == blocks.len() {
                        difference = _mm256_and_si256(difference, load(&block.board_bytes));
                    }
                    let allowed = _mm256_and_si256(_mm256_shuffle_epi8(stones, difference), load(&block.cell_bytes));
                    wrong = _mm256_or_si256(wrong, _mm256_xor_si256(difference, allowed));
                    sums = _mm256_add_epi8(sums, _mm256_shuffle_epi8(weights, difference));
                }
            }
            let black = _mm256_sad_epu8(_mm256_and_si256(sums, _mm256_set1_epi8(15)), zero);
            let white = _mm256_slli_epi64::<12>(_mm256_sub_epi64(_mm256_sad_epu8(sums, zero), black));
            let both = _mm256_or_si256(black, white);
            let halves = _mm_add_epi64(_mm256_castsi256_si128(both), _mm256_extracti128_si256::<1>(both));
            let counts = split_sums(_mm_cvtsi128_si64(_mm_add_epi64(halves, _mm_unpackhi_epi64(halves, halves))));
            (_mm256_testz_si256(wrong, wrong) == 1).then_some(counts)
        }
    }

    #[inline(always)]
    fn classify(self, bytes: &[u8; BLOCK], template: &[u8; BLOCK], symbols: Symbols) -> Masks {
        let mut masks = Masks { black: 0, white: 0, as_template: 0 };
        for at in [0, 32] {
            // SAFETY: `detect` found AVX2, and `at + 32` is within both arrays.
            unsafe {
                let bytes = _mm256_loadu_si256(bytes.as_ptr().add(at).cast());
                let template = _mm256_loadu_si256(template.as_ptr().add(at).cast());
                let black = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(symbols.black as i8));
                let white = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(symbols.white as i8));
                masks.black |= u64::from(_mm256_movemask_epi8(black) as u32) << at;
                masks.white |= u64::from(_mm256_movemask_epi8(white) as u32) << at;
                masks.as_template |= u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, template)) as u32) << at;
            }
        }
        masks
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
    pub fn scan(self, layout: &Layout, text: &[u8], planes: bool, out: &mut Boards) {
        #[target_feature(enable = "popcnt")]
        fn with_popcnt(layout: &Layout, text: &[u8], planes: bool, out: &mut Boards) {
            fused::scan(Sse2, layout, text, planes, out);
        }
        if is_x86_feature_detected!("popcnt") {
            // SAFETY: the feature was found on the line above.
            unsafe { with_popcnt(layout, text, planes, out) }
        } else {
            fused::scan(self, layout, text, planes, out);
        }
    }
}

impl Lanes for Sse2 {
    #[inline(always)]
    fn classify(self, bytes: &[u8; BLOCK], template: &[u8; BLOCK], symbols: Symbols) -> Masks {
        let mut masks = Masks { black: 0, white: 0, as_template: 0 };
        for at in [0, 16, 32, 48] {
            // SAFETY: SSE2 is part of x86-64, and `at + 16` is within both arrays.
            unsafe {
                let bytes = _mm_loadu_si128(bytes.as_ptr().add(at).cast());
                let equal = |other| u64::from(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, other)) as u16) << at;
                masks.black |= equal(_mm_set1_epi8(symbols.black as i8));
                masks.white |= equal(_mm_set1_epi8(symbols.white as i8));
                masks.as_template |= equal(_mm_loadu_si128(template.as_ptr().add(at).cast()));
            }
        }
        masks
    }
}
