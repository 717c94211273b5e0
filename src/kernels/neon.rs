//! The AArch64 kernel.

use std::arch::aarch64::*;

use super::lanes::Lanes;
use super::layout::BLOCK;
use super::popcount::{Popcount, Words, tail_mask};
use crate::board::Counts;

/// This module is built only for targets that always have NEON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Neon;

impl Lanes for Neon {
    #[inline(always)]
    fn equal(self, bytes: &[u8; BLOCK], others: &[u8; BLOCK]) -> u64 {
        // SAFETY: the target has NEON, and each load reads one whole array.
        unsafe {
            // The de-interleaving load puts byte 4i+k in lane i of register k. Shifting the four
            // comparisons into one nibble a lane then yields the bits in the order of the bytes.
            let (bytes, others) = (vld4q_u8(bytes.as_ptr()), vld4q_u8(others.as_ptr()));
            let low = vsriq_n_u8::<1>(vceqq_u8(bytes.1, others.1), vceqq_u8(bytes.0, others.0));
            let high = vsriq_n_u8::<1>(vceqq_u8(bytes.3, others.3), vceqq_u8(bytes.2, others.2));
            let nibbles = vsriq_n_u8::<2>(high, low);
            let doubled = vreinterpretq_u16_u8(vsriq_n_u8::<4>(nibbles, nibbles));
            vget_lane_u64::<0>(vreinterpret_u64_u8(vshrn_n_u16::<4>(doubled)))
        }
    }
}

impl Popcount for Neon {
    #[inline(always)]
    fn board(self, black: &[u8], white: &[u8]) -> (Counts, bool) {
        let (Some(black_tail), Some(white_tail)) = (black.last_chunk::<16>(), white.last_chunk::<16>()) else {
            return Words.board(black, white);
        };
        // SAFETY: the target has NEON, and each load reads one whole array.
        unsafe {
            let load = |bytes: &[u8; 16]| vld1q_u8(bytes.as_ptr());
            let (mut black_sum, mut white_sum, mut both) = (vdupq_n_u16(0), vdupq_n_u16(0), vdupq_n_u8(0));
            let mut add = |black, white| {
                black_sum = vpadalq_u8(black_sum, vcntq_u8(black));
                white_sum = vpadalq_u8(white_sum, vcntq_u8(white));
                both = vorrq_u8(both, vandq_u8(black, white));
            };
            black
                .as_chunks()
                .0
                .iter()
                .zip(white.as_chunks().0)
                .for_each(|(black, white)| add(load(black), load(white)));
            let mask = load(&tail_mask(black.len()));
            add(vandq_u8(load(black_tail), mask), vandq_u8(load(white_tail), mask));
            (Counts { black: vaddvq_u16(black_sum), white: vaddvq_u16(white_sum) }, vmaxvq_u8(both) != 0)
        }
    }
}
