//! The arithmetic of a network's layers, written once for every vector width, and the choice among CPUs.
//!
//! Values are stored point by point, with a point's channels together in whole [`Line`]s. No result depends on
//! the other boards of a batch, since every sum is taken in one fixed order.
#![allow(unsafe_code)]
// The loops over blocks of registers index several arrays by row and column, which reads best with ranges.
#![allow(clippy::needless_range_loop)]

mod attention;
mod convolution;
mod matmul;
mod matrix;
mod memory;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod pointwise;
mod portable;
mod precision;
mod rows;
mod simd;
#[cfg(test)]
mod tests;
mod winograd;
#[cfg(target_arch = "x86_64")]
mod x86;
#[cfg(target_arch = "x86_64")]
mod x86_narrow;

pub use attention::{Attention, Heads, Rotations};
pub use convolution::{Convolution, Filter, Scratch};
pub use matrix::{Matrix, Write, even_rows};
pub use memory::{Buffer, LINE, Line, floats, floats_mut, lines_for};
pub use pointwise::{Activated, Activation, Pool, Stamp};
pub use precision::Precision;
pub use rows::{Gate, RmsNormalise};
use simd::Job;

/// Loops that this CPU can run. Their results differ only by rounding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel {
    choice: Choice,
    precision: Precision,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Choice {
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon(neon::Neon),
    Portable,
    /// The loops of AVX-512 on plain arrays, which tests them on any CPU.
    #[cfg(test)]
    Portable16,
}

impl Kernel {
    /// The kernels that this CPU can run, fastest first. They multiply 32-bit floats.
    pub fn available() -> Vec<Kernel> {
        let ranked = [
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Choice::Avx512),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Choice::Avx2),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Some(Choice::Neon(neon::Neon)),
            Some(Choice::Portable),
            #[cfg(test)]
            Some(Choice::Portable16),
        ];
        ranked.into_iter().flatten().map(|choice| Kernel { choice, precision: Precision::F32 }).collect()
    }

    /// The fastest kernel of this CPU.
    pub fn fastest() -> Kernel {
        Kernel::available()[0]
    }

    /// This kernel with matrix products of another precision, if the CPU has the instructions for them.
    pub fn with_precision(self, precision: Precision) -> Option<Kernel> {
        let can_run = match (self.choice, precision) {
            (_, Precision::F32) => true,
            #[cfg(target_arch = "x86_64")]
            (Choice::Avx512(simd), Precision::Bf16) => simd.bf16().is_some(),
            #[cfg(target_arch = "x86_64")]
            (Choice::Avx512(simd), Precision::Int8) => simd.vnni().is_some(),
            #[cfg(target_arch = "x86_64")]
            (Choice::Avx2(simd), Precision::Int8) => simd.vnni().is_some(),
            _ => false,
        };
        can_run.then_some(Kernel { precision, ..self })
    }

    pub(super) fn in_floats(self) -> Kernel {
        Kernel { precision: Precision::F32, ..self }
    }

    /// `avx512`, `avx2`, `neon` or `portable`.
    pub fn name(self) -> &'static str {
        match self.choice {
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(_) => "avx2",
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Choice::Neon(_) => "neon",
            Choice::Portable => "portable",
            #[cfg(test)]
            Choice::Portable16 => "portable16",
        }
    }

    /// The bare matrix product, for comparison with libraries. `left` has rows of `depth` lines, and `right` has a
    /// panel for each line of an output row, with a line for each input channel.
    pub fn multiply(self, left: &[Line], depth: usize, right: &[Line], output: &mut [Line]) {
        self.run(matmul::Product { left, depth, right, output, accumulate: false, upcoming: left.as_ptr() });
    }

    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    fn multiply_narrow(self, product: matmul::Product, scales: precision::Scales) {
        let done: Option<()> = match (self.choice, self.precision) {
            #[cfg(target_arch = "x86_64")]
            (Choice::Avx512(simd), Precision::Bf16) => simd.bf16().map(|bf16| bf16.multiply(product)),
            #[cfg(target_arch = "x86_64")]
            (Choice::Avx512(simd), Precision::Int8) => simd.vnni().map(|vnni| vnni.multiply(product, scales)),
            #[cfg(target_arch = "x86_64")]
            (Choice::Avx2(simd), Precision::Int8) => simd.vnni().map(|vnni| vnni.multiply(product, scales)),
            _ => None,
        };
        assert!(done.is_some(), "only `with_precision` sets a precision, and it asks the CPU");
    }

    pub(super) fn run(self, job: impl Job) {
        use simd::Simd;
        match self.choice {
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(simd) => simd.run(job),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(simd) => simd.run(job),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Choice::Neon(simd) => simd.run(job),
            Choice::Portable => portable::Portable::<4>.run(job),
            #[cfg(test)]
            Choice::Portable16 => portable::Portable::<16>.run(job),
        }
    }
}
