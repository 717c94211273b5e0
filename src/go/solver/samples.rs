//! Collects the positions of proofs, to teach the policy.

use super::features::Scene;
use crate::go::rules::Point;
use crate::random::Random;

/// The position at the top of a proof of this size is always kept. Those of smaller ones are kept in proportion.
const ALWAYS_KEPT_SIZE: usize = 100;

pub struct Sample {
    pub task: usize,
    /// The common features, and then those of each choice.
    features: Vec<u16>,
    ends: Vec<u16>,
    /// The choice that is right. The last says that no move wins.
    pub right: usize,
}

impl Sample {
    pub fn common(&self) -> &[u16] {
        &self.features[..usize::from(self.ends[0])]
    }

    pub fn choices(&self) -> impl Iterator<Item = &[u16]> {
        self.ends.windows(2).map(|ends| &self.features[usize::from(ends[0])..usize::from(ends[1])])
    }
}

pub struct Sampler {
    pub random: Random,
    pub samples: Vec<Sample>,
}

impl Sampler {
    pub fn wants(&mut self, proof_size: u32, is_ranked: bool) -> bool {
        self.random.below(if is_ranked { ALWAYS_KEPT_SIZE } else { 2 * ALWAYS_KEPT_SIZE }) < proof_size as usize
    }

    pub fn add(&mut self, scene: &Scene, winning_move: Option<Point>) {
        let mut features = scene.common().to_vec();
        let (mut ends, mut right) = (vec![features.len() as u16], None);
        scene.for_each_move(|choice, own| {
            right = right.or((choice == winning_move).then_some(ends.len() - 1));
            features.extend(own);
            ends.push(features.len() as u16);
        });
        features.shrink_to_fit();
        self.samples.extend(right.map(|right| Sample { task: scene.task(), features, ends, right }));
    }
}
