//! Mathematical functions that give the same bits on every CPU, which the system's math library does not promise.

pub use libm::{expf as exp, logf as ln, powf as power};

/// Probabilities are kept this far from 0 and 1, so that their logarithms are finite.
const MIN_PROBABILITY: f32 = 1e-6;

#[inline]
pub fn logistic(logit: f32) -> f32 {
    1.0 / (1.0 + exp(-logit))
}

/// The inverse of [`logistic`], kept finite.
pub fn log_odds(probability: f32) -> f32 {
    let probability = probability.clamp(MIN_PROBABILITY, 1.0 - MIN_PROBABILITY);
    ln(probability / (1.0 - probability))
}

/// The log loss of a forecast.
pub fn log_loss(probability: f32, happened: bool) -> f64 {
    -f64::from(ln(if happened { probability } else { 1.0 - probability }.max(MIN_PROBABILITY)))
}

pub fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0u64), |(sum, count), value| (sum + value, count + 1));
    sum / count.max(1) as f64
}
