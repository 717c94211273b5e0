//! The vector operations that the loops are written in.

/// One instruction set. Holding a value proves that the CPU has it.
pub trait Simd: Copy {
    type Vector: Copy;
    /// The floats in a vector, which divide a [`Line`](super::Line).
    const LANES: usize;
    /// The vectors in a row of the block of sums that a matrix product keeps in registers: 2 or 4.
    const BLOCK_VECTORS: usize;

    /// Runs `job` in a function of its own, compiled for this instruction set.
    fn run(self, job: impl Job);

    /// # Safety
    ///
    /// `LANES` floats must be readable at `source`.
    #[inline(always)]
    unsafe fn load(self, source: *const f32) -> Self::Vector {
        // SAFETY: a vector is `LANES` floats, which the caller vouches for.
        unsafe { source.cast::<Unaligned<Self::Vector>>().read().0 }
    }

    /// # Safety
    ///
    /// `LANES` floats must be writable at `target`.
    #[inline(always)]
    unsafe fn store(self, target: *mut f32, value: Self::Vector) {
        // SAFETY: a vector is `LANES` floats, which the caller vouches for.
        unsafe { (*target.cast::<Unaligned<Self::Vector>>()).0 = value }
    }

    /// The first `LANES` floats of `source`.
    #[inline(always)]
    fn read(self, source: &[f32]) -> Self::Vector {
        // SAFETY: the slice has `LANES` floats.
        unsafe { self.load(source[..Self::LANES].as_ptr()) }
    }

    /// Overwrites the first `LANES` floats of `target`.
    #[inline(always)]
    fn write(self, target: &mut [f32], value: Self::Vector) {
        // SAFETY: the slice has `LANES` floats.
        unsafe { self.store(target[..Self::LANES].as_mut_ptr(), value) }
    }

    fn splat(self, value: f32) -> Self::Vector;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn mul(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn div(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn min(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn max(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// `a * b + c`, fused where the CPU can.
    fn mul_add(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector;
    /// Shifts the bits of each lane left by 23, so that the lowest become the exponent.
    fn shift_into_exponent(self, a: Self::Vector) -> Self::Vector;
    /// Shifts the bits of each lane of `word` left by 8, and fills the gap with the lowest byte of `source`.
    fn push_byte(self, word: Self::Vector, source: Self::Vector) -> Self::Vector;
    fn sum_of_lanes(self, a: Self::Vector) -> f32;
    fn largest_lane(self, a: Self::Vector) -> f32;
}

/// Unlike `read_unaligned`, access through this type is a single instruction in debug builds too.
#[repr(C, packed(4))]
struct Unaligned<T>(T);

/// A loop that any instruction set can run. `run` and all it calls are `#[inline(always)]`, or they would be
/// compiled without that set.
pub trait Job {
    fn run<S: Simd>(self, simd: S);
}

/// Implements methods of [`Simd`] that are a few intrinsics each.
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
macro_rules! intrinsics {
    ($output:ty: $($method:ident($($argument:ident: $kind:ty),*) = $call:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, $($argument: $kind),*) -> $output {
            // SAFETY: `self` proves that the CPU has the instruction, which touches no memory.
            unsafe { $call }
        }
    )*};
}
#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
pub(super) use intrinsics;
