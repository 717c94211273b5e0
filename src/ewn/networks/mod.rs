//! The learned evaluations, and where their weights come from.

pub(crate) mod cnn;
pub(crate) mod dense;
pub(crate) mod ntuple;
#[cfg(test)]
mod tests;
pub(crate) mod weights;

use std::path::Path;
use std::sync::{Arc, LazyLock};

pub(crate) use cnn::Cnn;
pub(crate) use dense::Dense;
pub(crate) use ntuple::Ntuple;
use weights::Network;

use super::stored;
use crate::error::{Error, Result};

static DENSE: LazyLock<Arc<Dense>> = LazyLock::new(|| shipped(include_bytes!("shipped/dense.weights")));
static NTUPLE: LazyLock<Arc<Ntuple>> = LazyLock::new(|| shipped(include_bytes!("shipped/ntuple.weights")));
static CNN: LazyLock<Arc<Cnn>> = LazyLock::new(|| shipped(include_bytes!("shipped/cnn.weights")));

fn shipped<N: Network>(file: &[u8]) -> Arc<N> {
    Arc::new(weights::read(file).expect("the tests read the shipped weights"))
}

/// Networks that take the place of the shipped ones.
#[derive(Clone, Default)]
pub(crate) struct Networks {
    dense: Option<Arc<Dense>>,
    ntuple: Option<Arc<Ntuple>>,
    cnn: Option<Arc<Cnn>>,
}

impl Networks {
    /// Reads whichever weights a folder has, if any.
    pub fn found_in(folder: &Path) -> Result<Networks> {
        fn open<N: Network>(folder: &Path) -> Result<Option<Arc<N>>> {
            let path = folder.join(N::FILE);
            path.exists().then(|| stored::open(&path, weights::read).map(Arc::new)).transpose()
        }
        Ok(Networks { dense: open(folder)?, ntuple: open(folder)?, cnn: open(folder)? })
    }

    /// Reads a folder that must have some weights.
    pub fn open(folder: &Path) -> Result<Networks> {
        match Networks::found_in(folder)? {
            Networks { dense: None, ntuple: None, cnn: None } => {
                let message = format!("expected a folder with {}, {} or {}", Dense::FILE, Ntuple::FILE, Cnn::FILE);
                Err(Error::usage(message).in_file(folder.display()))
            }
            networks => Ok(networks),
        }
    }

    pub fn dense(&self) -> Arc<Dense> {
        self.dense.clone().unwrap_or_else(|| DENSE.clone())
    }

    pub fn ntuple(&self) -> Arc<Ntuple> {
        self.ntuple.clone().unwrap_or_else(|| NTUPLE.clone())
    }

    pub fn cnn(&self) -> Arc<Cnn> {
        self.cnn.clone().unwrap_or_else(|| CNN.clone())
    }
}

#[inline]
fn logistic(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

// These are plain loops on purpose. Behind `for_each`, a release build left them unvectorized and four times slower.

/// `sums += factor * row`.
#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], factor: f32, row: &[f32; N]) {
    for index in 0..N {
        sums[index] += factor * row[index];
    }
}

#[inline(always)]
fn rectified<const N: usize>(mut values: [f32; N]) -> [f32; N] {
    for value in &mut values {
        *value = if *value > 0.0 { *value } else { 0.0 };
    }
    values
}

/// A dot product in eight lanes, as a single chain of additions cannot be vectorized.
#[inline(always)]
fn dot<const N: usize>(one: &[f32; N], other: &[f32; N]) -> f32 {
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
fn layer<const N: usize>(inputs: &[f32], weights: &[f32]) -> [f32; N] {
    let rows = weights.as_chunks::<N>().0;
    let mut sums = rows[inputs.len()];
    for input in 0..inputs.len() {
        add_scaled(&mut sums, inputs[input], &rows[input]);
    }
    sums
}
