//! The vectors of AArch64.

use std::arch::aarch64::*;

use super::simd::{Job, Simd, intrinsics};

/// This module is compiled only where the target has NEON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neon;

impl Simd for Neon {
    type Vector = float32x4_t;
    const LANES: usize = 4;
    const BLOCK_VECTORS: usize = 4;

    #[inline(never)]
    fn run(self, job: impl Job) {
        job.run(self);
    }

    intrinsics! { float32x4_t:
        splat(value: f32) = vdupq_n_f32(value);
        add(a: float32x4_t, b: float32x4_t) = vaddq_f32(a, b);
        sub(a: float32x4_t, b: float32x4_t) = vsubq_f32(a, b);
        mul(a: float32x4_t, b: float32x4_t) = vmulq_f32(a, b);
        div(a: float32x4_t, b: float32x4_t) = vdivq_f32(a, b);
        min(a: float32x4_t, b: float32x4_t) = vminq_f32(a, b);
        max(a: float32x4_t, b: float32x4_t) = vmaxq_f32(a, b);
        mul_add(a: float32x4_t, b: float32x4_t, c: float32x4_t) = vfmaq_f32(c, a, b);
        shift_into_exponent(a: float32x4_t) = vreinterpretq_f32_u32(vshlq_n_u32::<23>(vreinterpretq_u32_f32(a)));
        push_byte(word: float32x4_t, source: float32x4_t) =
            vreinterpretq_f32_u32(vsliq_n_u32::<8>(vreinterpretq_u32_f32(source), vreinterpretq_u32_f32(word)));
    }

    intrinsics! { f32:
        sum_of_lanes(a: float32x4_t) = vaddvq_f32(a);
        largest_lane(a: float32x4_t) = vmaxvq_f32(a);
    }
}
