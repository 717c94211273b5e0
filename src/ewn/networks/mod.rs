//! The learned evaluation functions.

pub(crate) mod cnn;
mod dense;
mod layers;
mod ntuple;
mod set;
#[cfg(test)]
mod tests;
pub(crate) mod weights;

pub(crate) use cnn::Cnn;
pub(crate) use dense::Dense;
pub(crate) use ntuple::Ntuple;
pub(crate) use set::Networks;
