//! Vectors as plain arrays, which the compiler maps to whatever the target has.

use super::simd::{Job, Simd};

#[derive(Clone, Copy)]
pub struct Portable<const LANES: usize>;

#[inline(always)]
fn lanewise<const LANES: usize>(mut a: [f32; LANES], b: [f32; LANES], f: impl Fn(f32, f32) -> f32) -> [f32; LANES] {
    for lane in 0..LANES {
        a[lane] = f(a[lane], b[lane]);
    }
    a
}

macro_rules! operations {
    ($($method:ident = $lane:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, a: Self::Vector, b: Self::Vector) -> Self::Vector {
            lanewise(a, b, $lane)
        }
    )*};
}

impl<const LANES: usize> Simd for Portable<LANES> {
    type Vector = [f32; LANES];
    const LANES: usize = LANES;
    const BLOCK_VECTORS: usize = if LANES == 16 { 4 } else { 2 };

    #[inline(never)]
    fn run(self, job: impl Job) {
        job.run(self);
    }

    #[inline(always)]
    fn splat(self, value: f32) -> Self::Vector {
        [value; LANES]
    }

    operations! {
        add = |a, b| a + b;
        sub = |a, b| a - b;
        mul = |a, b| a * b;
        div = |a, b| a / b;
        min = |a, b| if a < b { a } else { b };
        max = |a, b| if a > b { a } else { b };
        push_byte = |word, source| f32::from_bits(word.to_bits() << 8 | source.to_bits() & 0xff);
    }

    /// Not fused, since that is a slow library call on a CPU without FMA.
    #[inline(always)]
    fn mul_add(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector {
        self.add(self.mul(a, b), c)
    }

    #[inline(always)]
    fn shift_into_exponent(self, a: Self::Vector) -> Self::Vector {
        lanewise(a, a, |a, _| f32::from_bits(a.to_bits() << 23))
    }

    #[inline(always)]
    fn sum_of_lanes(self, a: Self::Vector) -> f32 {
        a.into_iter().sum()
    }

    #[inline(always)]
    fn largest_lane(self, a: Self::Vector) -> f32 {
        a.into_iter().fold(f32::NEG_INFINITY, f32::max)
    }
}
