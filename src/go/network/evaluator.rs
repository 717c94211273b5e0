//! Evaluates batches of positions on the calling thread.

use std::sync::Arc;

use super::evaluation::Evaluation;
use super::features::Features;
use super::kernels::Kernel;
use super::model::{Network, Workspace};
use crate::board::Size;
use crate::error::{Error, Result};

/// A larger batch spreads the cost of fetching the weights, until its own values no longer fit in the cache. Networks
/// of 96 to 512 channels were all fastest with two 19x19 boards.
const BEST_BATCH_POINTS: usize = 730;
/// A transformer uses each weight for every point, so only small boards gain from a batch.
const BEST_TRANSFORMER_POINTS: usize = 96;
const MAX_BATCH: usize = 16;

/// A network with the working memory of one thread.
///
/// A position's evaluation is the same to the last bit, whatever else is in its batch and whatever came before.
pub struct Evaluator {
    network: Arc<Network>,
    kernel: Kernel,
    workspace: Workspace,
}

impl Evaluator {
    /// The optimism that KataGo uses at the root of a search and for `kata-raw-nn`. Below the root it uses 1.
    pub const ROOT_OPTIMISM: f32 = 0.2;

    /// An evaluator with the fastest kernel of this CPU, in the network's precision. Its memory is allocated on first use.
    pub fn new(network: Arc<Network>) -> Evaluator {
        let kernel = Kernel::fastest().with_precision(network.precision).unwrap_or_else(Kernel::fastest);
        Evaluator::with_kernel(network, kernel)
    }

    /// An evaluator with the given kernel, in the precision of that.
    pub fn with_kernel(network: Arc<Network>, kernel: Kernel) -> Evaluator {
        Evaluator { network, kernel, workspace: Workspace::default() }
    }

    /// The network that it runs.
    pub fn network(&self) -> &Arc<Network> {
        &self.network
    }

    /// The number of boards that go through the network together. Larger batches are split, and gain no more speed.
    pub fn best_batch(&self, size: Size) -> usize {
        let points = if self.network.is_transformer { BEST_TRANSFORMER_POINTS } else { BEST_BATCH_POINTS };
        (points / size.points()).clamp(1, MAX_BATCH)
    }

    /// Evaluates positions of any sizes, and returns the results in the same order.
    ///
    /// `optimism`, from 0 to 1, mixes in the optimistic policy of networks from version 12 on. It is an error if
    /// an output is not finite, which only a damaged network causes.
    pub fn evaluate(&mut self, batch: &[Features], optimism: f32) -> Result<Vec<Evaluation>> {
        let mut evaluations = Vec::with_capacity(batch.len());
        for same_size in batch.chunk_by(|a, b| a.size() == b.size()) {
            let groups = same_size.len().div_ceil(self.best_batch(same_size[0].size()));
            for group in same_size.chunks(same_size.len().div_ceil(groups)) {
                let outputs = self.network.run(self.kernel, group, &mut self.workspace);
                let evaluate = |(features, raw)| Evaluation::new(&self.network, features, &raw, optimism);
                evaluations.extend(group.iter().zip(outputs).map(evaluate));
            }
        }
        if !evaluations.iter().all(Evaluation::is_finite) {
            return Err(Error::data(format!("the network {} gave a number that is not finite", self.network.name())));
        }
        Ok(evaluations)
    }
}
