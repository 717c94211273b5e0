//! Computes a packed block's CRC-32 in the same loop that counts its 19x19 boards.
//!
//! In two passes the first waits for memory and the second leaves it idle. In one, the carry-less
//! multiplications use the vector units, the popcounts use the integer units, and memory is read all the time.

use std::arch::x86_64::*;

use super::prefetch::prefetch_ahead;
use super::x86::{Avx2, Avx512};
use crate::board::Counts;

const PLANE_BYTES: usize = 46;
const BOARD_BYTES: usize = 2 * PLANE_BYTES;
/// The checksum advances by three vectors for each board, and so stays level with the boards.
const STEP_BYTES: usize = 96;

/// Returns x^`exponent` modulo the polynomial of CRC-32, in the bit order that a carry-less multiplication needs.
const fn power_of_x(exponent: usize) -> i64 {
    let (mut remainder, mut done) = (1u32 << 31, 0);
    while done < exponent {
        remainder = (remainder >> 1) ^ (0xEDB8_8320 * (remainder & 1));
        done += 1;
    }
    (remainder as i64) << 1
}

impl Avx2 {
    /// See [`Kernel::checksum_and_count`](super::Kernel::checksum_and_count).
    pub fn checksum_and_count(self, data: &[u8], boards: &[u8], out: &mut Vec<Counts>) -> Option<(u32, bool)> {
        let (first, rest) = data.split_first_chunk().filter(|_| is_x86_feature_detected!("vpclmulqdq"))?;
        // SAFETY: VPCLMULQDQ was found just above, and `detect` found the rest.
        Some(unsafe { checksum_and_count(first, rest, boards.as_chunks().0, out) })
    }
}

impl Avx512 {
    /// See [`Kernel::checksum_and_count`](super::Kernel::checksum_and_count).
    pub fn checksum_and_count(self, data: &[u8], boards: &[u8], out: &mut Vec<Counts>) -> Option<(u32, bool)> {
        let has_features = is_x86_feature_detected!("vpclmulqdq")
            && is_x86_feature_detected!("avx512vpopcntdq")
            && is_x86_feature_detected!("avx512vbmi");
        let Some((first, rest)) = data.split_first_chunk().filter(|_| has_features) else {
            return self.avx2().checksum_and_count(data, boards, out);
        };
        // SAFETY: three of the features were found just above, and `detect` found the rest.
        Some(unsafe { checksum_and_count_wide(first, rest, boards.as_chunks().0, out) })
    }
}

/// Does what [`checksum_and_count`] does with vectors twice as wide, and so for two boards a step.
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,avx512vpopcntdq,vpclmulqdq")]
fn checksum_and_count_wide(
    first: &[u8; 2 * STEP_BYTES],
    rest: &[u8],
    boards: &[[u8; BOARD_BYTES]],
    out: &mut Vec<Counts>,
) -> (u32, bool) {
    // SAFETY: each load is masked to the bytes of its slice, which are at most 64.
    let load = |bytes: &[u8]| unsafe { _mm512_maskz_loadu_epi8(u64::MAX >> (64 - bytes.len()), bytes.as_ptr().cast()) };
    let (low, high) = const { (power_of_x(16 * STEP_BYTES + 32), power_of_x(16 * STEP_BYTES - 32)) };
    let factors = _mm512_setr4_epi64(low, high, low, high);
    let mut folded =
        [_mm512_xor_si512(load(&first[..64]), load(&[0xFF; 4])), load(&first[64..128]), load(&first[128..])];
    // The low byte of each 64 bits, first from one vector and then from another.
    let low_bytes = load(&std::array::from_fn::<u8, 16, _>(|index| 8 * index as u8));

    let (steps, tail) = rest.as_chunks::<{ 2 * STEP_BYTES }>();
    let start = out.len();
    out.resize(start + boards.len(), Counts::default());
    let counts = &mut out[start..];
    let (mut in_both, mut in_either) = (_mm512_setzero_si512(), _mm512_setzero_si512());
    for index in 0..steps.len().max(boards.len().div_ceil(2)) {
        if let Some(step) = steps.get(index) {
            prefetch_ahead(step, step.len());
            for (folded, bytes) in folded.iter_mut().zip(step.as_chunks::<64>().0) {
                let low = _mm512_clmulepi64_epi128::<0x00>(*folded, factors);
                let high = _mm512_clmulepi64_epi128::<0x11>(*folded, factors);
                *folded = _mm512_xor_si512(_mm512_xor_si512(low, load(bytes)), high);
            }
        }
        for index in [2 * index, 2 * index + 1] {
            let (Some(board), Some(counts)) = (boards.get(index), counts.get_mut(index)) else { break };
            let (black, white) = (load(&board[..PLANE_BYTES]), load(&board[PLANE_BYTES..]));
            in_both = _mm512_or_si512(in_both, _mm512_and_si512(black, white));
            in_either = _mm512_or_si512(in_either, _mm512_or_si512(black, white));
            let ones = _mm512_permutex2var_epi8(_mm512_popcnt_epi64(black), low_bytes, _mm512_popcnt_epi64(white));
            let sums = _mm_sad_epu8(_mm512_castsi512_si128(ones), _mm_setzero_si128());
            *counts = Counts { black: _mm_extract_epi16::<0>(sums) as u16, white: _mm_extract_epi16::<4>(sums) as u16 };
        }
    }
    let spare_bits =
        load(&std::array::from_fn::<u8, PLANE_BYTES, _>(|at| if at + 1 == PLANE_BYTES { 0xFE } else { 0 }));
    let is_valid = _mm512_test_epi8_mask(in_both, in_both) | _mm512_test_epi8_mask(in_either, spare_bits) == 0;
    // SAFETY: the two arrays have the same size, and any bits are valid bytes.
    let folded = unsafe { std::mem::transmute::<[__m512i; 3], [u8; 2 * STEP_BYTES]>(folded) };
    (finish_checksum(&folded, tail), is_valid)
}

fn finish_checksum(folded: &[u8], tail: &[u8]) -> u32 {
    // The library inverts the initial value, so it starts from zero here.
    let mut hasher = crc32fast::Hasher::new_with_initial(u32::MAX);
    hasher.update(folded);
    hasher.update(tail);
    hasher.finalize()
}

#[target_feature(enable = "avx2,popcnt,vpclmulqdq")]
fn checksum_and_count(
    first: &[u8; STEP_BYTES],
    rest: &[u8],
    boards: &[[u8; BOARD_BYTES]],
    out: &mut Vec<Counts>,
) -> (u32, bool) {
    // Multiplying the halves of a 128-bit lane by these moves it one step on without changing the checksum.
    let (low, high) = const { (power_of_x(8 * STEP_BYTES + 32), power_of_x(8 * STEP_BYTES - 32)) };
    let factors = _mm256_setr_epi64x(low, high, low, high);
    // CRC-32 starts with all ones, which is the same as inverting the first four bytes.
    let inverted = _mm256_xor_si256(load(first, 0), _mm256_setr_epi64x(u32::MAX.into(), 0, 0, 0));
    let mut folded = [inverted, load(first, 32), load(first, 64)];

    let (steps, tail) = rest.as_chunks::<STEP_BYTES>();
    let start = out.len();
    out.resize(start + boards.len(), Counts::default());
    let counts = &mut out[start..];
    let (mut in_both, mut in_either) = (_mm256_setzero_si256(), _mm256_setzero_si256());
    for index in 0..steps.len().max(boards.len()) {
        if let Some(step) = steps.get(index) {
            prefetch_ahead(step, STEP_BYTES);
            for (vector, folded) in folded.iter_mut().enumerate() {
                let (low, high) = (
                    _mm256_clmulepi64_epi128::<0x00>(*folded, factors),
                    _mm256_clmulepi64_epi128::<0x11>(*folded, factors),
                );
                *folded = _mm256_xor_si256(_mm256_xor_si256(low, load(step, 32 * vector)), high);
            }
        }
        if let (Some(board), Some(counts)) = (boards.get(index), counts.get_mut(index)) {
            *counts = Counts { black: count_plane(board, 0), white: count_plane(board, PLANE_BYTES) };
            let (black_end, white_end) = (load(board, PLANE_BYTES - 32), load(board, BOARD_BYTES - 32));
            in_both = _mm256_or_si256(in_both, _mm256_and_si256(load(board, 0), load(board, PLANE_BYTES)));
            in_both = _mm256_or_si256(in_both, _mm256_and_si256(black_end, white_end));
            in_either = _mm256_or_si256(in_either, _mm256_or_si256(black_end, white_end));
        }
    }
    // Of a plane's last byte only the lowest bit is a point.
    let is_valid = _mm256_testz_si256(in_both, in_both) == 1 && _mm256_extract_epi8::<31>(in_either) & 0xFE == 0;

    // SAFETY: the two arrays have the same size, and any bits are valid bytes.
    let folded = unsafe { std::mem::transmute::<[__m256i; 3], [u8; STEP_BYTES]>(folded) };
    (finish_checksum(&folded, tail), is_valid)
}

#[inline]
#[target_feature(enable = "avx2")]
fn load(bytes: &[u8], at: usize) -> __m256i {
    // SAFETY: the slice has the 32 bytes that are loaded.
    unsafe { _mm256_loadu_si256(bytes[at..at + 32].as_ptr().cast()) }
}

#[inline(always)]
fn count_plane(board: &[u8; BOARD_BYTES], start: usize) -> u16 {
    let word = |at: usize| board[start + at..].first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes));
    // The last word overlaps the one before it by two bytes.
    let words = [word(0), word(8), word(16), word(24), word(32), word(PLANE_BYTES - 8) >> 16];
    let mut stones = 0;
    for word in words {
        // An empty `asm!` hides the words from the compiler, which would otherwise count them in the vector units.
        let mut ones = u64::from(word.count_ones());
        // SAFETY: there is no instruction.
        unsafe { std::arch::asm!("/* {0} */", inout(reg) ones, options(pure, nomem, nostack, preserves_flags)) };
        stones += ones;
    }
    stones as u16
}
