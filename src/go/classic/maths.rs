//! Functions that give the same bits on every CPU, which those of the system's library need not.

pub use libm::{expf as exp, logf as ln, powf as power};

#[inline]
pub fn logistic(odds: f32) -> f32 {
    1.0 / (1.0 + exp(-odds))
}

/// The inverse of [`logistic`], kept finite.
pub fn log_odds(chance: f32) -> f32 {
    let chance = chance.clamp(1e-6, 1.0 - 1e-6);
    ln(chance / (1.0 - chance))
}

/// The log loss of a forecast.
pub fn surprise(chance: f32, happened: bool) -> f64 {
    -f64::from(ln(if happened { chance } else { 1.0 - chance }.max(1e-6)))
}

pub fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0u64), |(sum, count), value| (sum + value, count + 1));
    sum / count.max(1) as f64
}
