//! The arithmetic that the networks share.

#[inline]
pub(super) fn logistic(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

// These are `for` loops on purpose. With `for_each` the compiler does not vectorize them, and they are four times
// slower.

/// `sums += factor * row`.
#[inline(always)]
pub(super) fn add_scaled<const N: usize>(sums: &mut [f32; N], factor: f32, row: &[f32; N]) {
    for index in 0..N {
        sums[index] += factor * row[index];
    }
}

#[inline(always)]
pub(super) fn relu<const N: usize>(mut values: [f32; N]) -> [f32; N] {
    for value in &mut values {
        *value = if *value > 0.0 { *value } else { 0.0 };
    }
    values
}

/// A dot product in eight lanes, as a single chain of additions cannot be vectorized.
#[inline(always)]
pub(super) fn dot<const N: usize>(one: &[f32; N], other: &[f32; N]) -> f32 {
    const { assert!(N.is_multiple_of(8)) };
    let mut lanes = [0.0; 8];
    for chunk in 0..N / 8 {
        for lane in 0..8 {
            lanes[lane] += one[8 * chunk + lane] * other[8 * chunk + lane];
        }
    }
    lanes.iter().sum()
}

/// A fully connected layer. Its weights are a row for each input, and then the biases.
#[inline(always)]
pub(super) fn layer<const N: usize>(inputs: &[f32], weights: &[f32]) -> [f32; N] {
    let rows = weights.as_chunks::<N>().0;
    let mut sums = rows[inputs.len()];
    for input in 0..inputs.len() {
        add_scaled(&mut sums, inputs[input], &rows[input]);
    }
    sums
}
