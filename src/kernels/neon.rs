//! The AArch64 kernel.

use std::arch::aarch64::*;

use super::fused::{Lanes, Masks};
use super::layout::BLOCK;

/// This module is built only for targets that always have NEON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Neon;

impl Lanes for Neon {
    #[inline(always)]
    fn classify(self, bytes: &[u8; BLOCK], template: &[u8; BLOCK]) -> Masks {
        // SAFETY: the target has NEON, and each load reads one whole array.
        unsafe {
            // The de-interleaving load puts byte 4i+k in lane i of register k. Shifting the four
            // comparisons into one nibble a lane then yields the bits in the order of the bytes.
            let bytes = vld4q_u8(bytes.as_ptr());
            let equal = |other: uint8x16x4_t| {
                let low = vsriq_n_u8::<1>(vceqq_u8(bytes.1, other.1), vceqq_u8(bytes.0, other.0));
                let high = vsriq_n_u8::<1>(vceqq_u8(bytes.3, other.3), vceqq_u8(bytes.2, other.2));
                let nibbles = vsriq_n_u8::<2>(high, low);
                let doubled = vreinterpretq_u16_u8(vsriq_n_u8::<4>(nibbles, nibbles));
                vget_lane_u64::<0>(vreinterpret_u64_u8(vshrn_n_u16::<4>(doubled)))
            };
            let splat = |byte| {
                let lanes = vdupq_n_u8(byte);
                uint8x16x4_t(lanes, lanes, lanes, lanes)
            };
            Masks {
                black: equal(splat(b'1')),
                white: equal(splat(b'0')),
                as_template: equal(vld4q_u8(template.as_ptr())),
            }
        }
    }
}
