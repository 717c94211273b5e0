//! Matrix products of narrow numbers on x86-64.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::matmul::{Multiplier, Product};
use super::precision::Scales;
use super::simd::Simd;
use super::x86::{Avx2, Avx512};

/// Holding a value proves that the CPU has AVX-512 BF16.
#[derive(Clone, Copy)]
pub struct Bf16(Avx512);

/// Holding a value proves that the CPU has VNNI for the vectors of `S`.
#[derive(Clone, Copy)]
pub struct Vnni<S>(S);

impl Avx512 {
    pub fn bf16(self) -> Option<Bf16> {
        is_x86_feature_detected!("avx512bf16").then_some(Bf16(self))
    }

    pub fn vnni(self) -> Option<Vnni<Avx512>> {
        is_x86_feature_detected!("avx512vnni").then_some(Vnni(self))
    }
}

impl Avx2 {
    pub fn vnni(self) -> Option<Vnni<Avx2>> {
        is_x86_feature_detected!("avxvnni").then_some(Vnni(self))
    }
}

impl Bf16 {
    pub fn multiply(self, product: Product) {
        #[target_feature(enable = "avx512f,avx512bf16")]
        fn enabled(bf16: Bf16, product: Product) {
            product.run_with(bf16.0, bf16);
        }
        // SAFETY: `self` proves these features.
        unsafe { enabled(self, product) }
    }
}

impl Multiplier<Avx512> for Bf16 {
    // Unrolled, the compiler loads the inputs of all steps first, and then runs out of registers.
    const UNROLL: usize = 1;
    const PREFETCHES: usize = 1;

    #[inline(always)]
    fn add_products(self, _: Avx512, inputs: __m512, weights: __m512, sums: __m512) -> __m512 {
        // SAFETY: `self` proves that the CPU has the instruction, and any bits are a valid vector.
        unsafe { _mm512_dpbf16_ps(sums, transmute::<__m512, __m512bh>(inputs), transmute::<__m512, __m512bh>(weights)) }
    }
}

/// Implements products of bytes for one width of vectors.
macro_rules! bytes {
    ($simd:ty, $features:literal, $dot:ident, $as_integers:ident, $as_floats:ident, $to_floats:ident) => {
        impl Vnni<$simd> {
            pub fn multiply(self, product: Product, scales: Scales) {
                #[target_feature(enable = $features)]
                fn enabled(vnni: Vnni<$simd>, product: Product, scales: Scales) {
                    product.run_with(vnni.0, (vnni, scales));
                }
                // SAFETY: `self` proves these features.
                unsafe { enabled(self, product, scales) }
            }
        }

        impl Multiplier<$simd> for (Vnni<$simd>, Scales<'_>) {
            const UNROLL: usize = 1;
            const PREFETCHES: usize = 1;

            #[inline(always)]
            fn add_products(
                self,
                _: $simd,
                inputs: Vector<$simd>,
                weights: Vector<$simd>,
                sums: Vector<$simd>,
            ) -> Vector<$simd> {
                // SAFETY: `self` proves that the CPU has the instructions, which touch no memory.
                unsafe { $as_floats($dot($as_integers(sums), $as_integers(inputs), $as_integers(weights))) }
            }

            #[inline(always)]
            fn finish<const ROWS: usize, const VECTORS: usize>(
                self,
                simd: $simd,
                sums: [[Vector<$simd>; VECTORS]; ROWS],
                row: usize,
                column: usize,
            ) -> [[Vector<$simd>; VECTORS]; ROWS] {
                let mut floats = [[simd.splat(0.0); VECTORS]; ROWS];
                for row in 0..ROWS {
                    for vector in 0..VECTORS {
                        // SAFETY: as above.
                        floats[row][vector] = unsafe { $to_floats($as_integers(sums[row][vector])) };
                    }
                }
                self.1.apply(simd, &mut floats, row, column);
                floats
            }
        }
    };
}

type Vector<S> = <S as Simd>::Vector;

bytes!(Avx512, "avx512f,avx512vnni", _mm512_dpbusd_epi32, _mm512_castps_si512, _mm512_castsi512_ps, _mm512_cvtepi32_ps);
bytes!(Avx2, "avx2,fma,avxvnni", _mm256_dpbusd_avx_epi32, _mm256_castps_si256, _mm256_castsi256_ps, _mm256_cvtepi32_ps);
