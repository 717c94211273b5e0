//! Loops over the rows between a transformer's products.

use super::memory::{Line, floats, floats_mut};
use super::pointwise::{Activation, exp};
use super::simd::{Job, Simd};

/// Divides each row by the root of its mean square.
pub struct RmsNormalise<'a> {
    pub rows: &'a [Line],
    pub row_lines: usize,
    /// The values in a row, without the zeros that fill its lines.
    pub count: usize,
    pub epsilon: f32,
    pub output: &'a mut [Line],
}

impl Job for RmsNormalise<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        for (row, output) in self.rows.chunks(self.row_lines).zip(self.output.chunks_mut(self.row_lines)) {
            let mut squares = simd.splat(0.0);
            for values in floats(row).chunks_exact(S::LANES) {
                squares = simd.mul_add(simd.read(values), simd.read(values), squares);
            }
            let root = (simd.sum_of_lanes(squares) / self.count as f32 + self.epsilon).sqrt();
            // Dividing by infinity would hide an overflow, which has to reach the outputs.
            let factor = simd.splat(if root.is_finite() { root.recip() } else { f32::NAN });
            for (values, output) in
                floats(row).chunks_exact(S::LANES).zip(floats_mut(output).chunks_exact_mut(S::LANES))
            {
                simd.write(output, simd.mul(simd.read(values), factor));
            }
        }
    }
}

/// SwiGLU: each line of `output` is SiLU of one line of `pairs`, times the next.
pub struct Gate<'a> {
    pub pairs: &'a [Line],
    pub output: &'a mut [Line],
}

impl Job for Gate<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        for ([Line(values), Line(gates)], Line(output)) in self.pairs.as_chunks().0.iter().zip(self.output) {
            for at in (0..output.len()).step_by(S::LANES) {
                let activated = Activation::Silu.of_vector(simd, simd.read(&values[at..]));
                simd.write(&mut output[at..], simd.mul(activated, simd.read(&gates[at..])));
            }
        }
    }
}

/// Softmax without its division, which costs less after the next product.
pub struct Exponentiate<'a> {
    /// As many rows as there are `reciprocals`.
    pub rows: &'a mut [Line],
    /// The scores in a row. What follows them gets no weight.
    pub count: usize,
    /// Is filled with the reciprocal of each row's sum.
    pub reciprocals: &'a mut [f32],
}

impl Job for Exponentiate<'_> {
    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
        // Lower scores have no effect on a sum, and their products would be subnormal, which is slow.
        const LOWEST: f32 = -40.0;
        let rows = floats_mut(self.rows);
        let length = rows.len() / self.reciprocals.len();
        rows.chunks_mut(length).for_each(|row| row[self.count..].fill(f32::MIN));
        // All maxima come first, so that the chains of several rows overlap.
        for (row, largest) in rows.chunks(length).zip(&mut *self.reciprocals) {
            let mut most = simd.splat(f32::MIN);
            for scores in row.chunks_exact(S::LANES) {
                most = simd.max(most, simd.read(scores));
            }
            *largest = simd.largest_lane(most);
        }
        for (row, reciprocal) in rows.chunks_mut(length).zip(self.reciprocals) {
            let (largest, mut sum) = (simd.splat(*reciprocal), simd.splat(0.0));
            for scores in row.chunks_exact_mut(S::LANES) {
                let weights = exp(simd, simd.max(simd.splat(LOWEST), simd.sub(simd.read(scores), largest)));
                simd.write(scores, weights);
                sum = simd.add(sum, weights);
            }
            *reciprocal = simd.sum_of_lanes(sum).recip();
        }
    }
}
