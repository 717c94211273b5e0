//! The vectors of x86-64: AVX2 with FMA, and AVX-512.

use std::arch::x86_64::*;

use super::simd::{Job, Simd, intrinsics};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Avx2> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")).then_some(Avx2(()))
    }
}

impl Simd for Avx2 {
    type Vector = __m256;
    const LANES: usize = 8;
    const BLOCK_VECTORS: usize = 2;

    #[inline(always)]
    fn run(self, job: impl Job) {
        #[target_feature(enable = "avx2,fma")]
        #[inline(never)]
        fn enabled(simd: Avx2, job: impl Job) {
            job.run(simd);
        }
        // SAFETY: `detect` found these features.
        unsafe { enabled(self, job) }
    }

    intrinsics! { __m256:
        splat(value: f32) = _mm256_set1_ps(value);
        add(a: __m256, b: __m256) = _mm256_add_ps(a, b);
        sub(a: __m256, b: __m256) = _mm256_sub_ps(a, b);
        mul(a: __m256, b: __m256) = _mm256_mul_ps(a, b);
        div(a: __m256, b: __m256) = _mm256_div_ps(a, b);
        min(a: __m256, b: __m256) = _mm256_min_ps(a, b);
        max(a: __m256, b: __m256) = _mm256_max_ps(a, b);
        mul_add(a: __m256, b: __m256, c: __m256) = _mm256_fmadd_ps(a, b, c);
        shift_into_exponent(a: __m256) = _mm256_castsi256_ps(_mm256_slli_epi32::<23>(_mm256_castps_si256(a)));
        push_byte(word: __m256, source: __m256) = _mm256_or_ps(
            _mm256_castsi256_ps(_mm256_slli_epi32::<8>(_mm256_castps_si256(word))),
            _mm256_and_ps(source, _mm256_castsi256_ps(_mm256_set1_epi32(0xff))),
        );
    }

    intrinsics! { f32:
        sum_of_lanes(a: __m256) = {
            let four = _mm_add_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps::<1>(a));
            let two = _mm_add_ps(four, _mm_movehl_ps(four, four));
            _mm_cvtss_f32(_mm_add_ss(two, _mm_movehdup_ps(two)))
        };
        largest_lane(a: __m256) = {
            let four = _mm_max_ps(_mm256_castps256_ps128(a), _mm256_extractf128_ps::<1>(a));
            let two = _mm_max_ps(four, _mm_movehl_ps(four, four));
            _mm_cvtss_f32(_mm_max_ss(two, _mm_movehdup_ps(two)))
        };
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Avx512> {
        (Avx2::detect().is_some() && is_x86_feature_detected!("avx512f")).then_some(Avx512(()))
    }
}

impl Simd for Avx512 {
    type Vector = __m512;
    const LANES: usize = 16;
    const BLOCK_VECTORS: usize = 4;

    #[inline(always)]
    fn run(self, job: impl Job) {
        #[target_feature(enable = "avx512f")]
        #[inline(never)]
        fn enabled(simd: Avx512, job: impl Job) {
            job.run(simd);
        }
        // SAFETY: `detect` found this feature.
        unsafe { enabled(self, job) }
    }

    intrinsics! { __m512:
        splat(value: f32) = _mm512_set1_ps(value);
        add(a: __m512, b: __m512) = _mm512_add_ps(a, b);
        sub(a: __m512, b: __m512) = _mm512_sub_ps(a, b);
        mul(a: __m512, b: __m512) = _mm512_mul_ps(a, b);
        div(a: __m512, b: __m512) = _mm512_div_ps(a, b);
        min(a: __m512, b: __m512) = _mm512_min_ps(a, b);
        max(a: __m512, b: __m512) = _mm512_max_ps(a, b);
        mul_add(a: __m512, b: __m512, c: __m512) = _mm512_fmadd_ps(a, b, c);
        shift_into_exponent(a: __m512) = _mm512_castsi512_ps(_mm512_slli_epi32::<23>(_mm512_castps_si512(a)));
        push_byte(word: __m512, source: __m512) = _mm512_castsi512_ps(_mm512_or_si512(
            _mm512_slli_epi32::<8>(_mm512_castps_si512(word)),
            _mm512_and_si512(_mm512_castps_si512(source), _mm512_set1_epi32(0xff)),
        ));
    }

    intrinsics! { f32:
        sum_of_lanes(a: __m512) = _mm512_reduce_add_ps(a);
        largest_lane(a: __m512) = _mm512_reduce_max_ps(a);
    }
}
