//! The learnt order of moves: a network of one hidden layer over their features, in whole numbers.

use std::sync::{Arc, LazyLock};

use super::features::{FEATURES, Scene};
use crate::go::maths::{exp, ln};
use crate::go::rules::{PASS, Point};

pub const HIDDEN: usize = 64;
/// Attack and defence, in a capture and in life and death.
pub const TASKS: usize = 4;
/// A task has a row for each feature, and then one of output weights.
pub const ROWS: usize = FEATURES + 1;
/// A weight is stored as a signed byte, in units of one over this.
pub const SCALE: f32 = 64.0;
/// A move that is e times less likely costs this much more.
const COST_PER_NAT: f32 = 4.0;

/// Even a certain move costs this, so that the shortest proof is found first.
const MOVE_COST: f32 = 4.0;
const MAX_COST: f32 = 200.0;
/// The odds that no move wins count for this share of those against a move.
const DOUBT_WEIGHT: f32 = 0.5;
/// A move whose logit lies this far below the best adds nothing to their sum.
const NEGLIGIBLE: f32 = 6.0;

#[derive(Clone, Copy)]
pub struct RankedMove {
    pub point: Point,
    /// The search budget that it uses up, which grows with the logarithm of the odds against it.
    pub cost: u8,
}

#[derive(Clone)]
pub struct Policy(Arc<[[i16; HIDDEN]]>);

impl Default for Policy {
    fn default() -> Policy {
        static SHIPPED: LazyLock<Policy> = LazyLock::new(|| Policy::from_bytes(include_bytes!("shipped.policy")));
        SHIPPED.clone()
    }
}

impl Policy {
    pub fn from_bytes(bytes: &[u8]) -> Policy {
        Policy(bytes.as_chunks::<HIDDEN>().0.iter().map(|row| row.map(|byte| i16::from(byte as i8))).collect())
    }

    /// Appends the moves of a scene, cheapest first.
    pub fn rank(&self, scene: &Scene, moves: &mut Vec<RankedMove>) {
        let rows = &self.0[scene.task() * ROWS..][..ROWS];
        let sum = |mut hidden: [i16; HIDDEN], features: &[u16]| {
            for &feature in features {
                let row = &rows[usize::from(feature)];
                (0..HIDDEN).for_each(|unit| hidden[unit] += row[unit]);
            }
            hidden
        };
        let common = sum([0; HIDDEN], &scene.common());
        let mut logits = smallvec::SmallVec::<[(Point, f32); 64]>::new();
        scene.for_each_move(|point, features| {
            let hidden = sum(common, features);
            let logit: i32 =
                (0..HIDDEN).map(|unit| i32::from(hidden[unit].max(0)) * i32::from(rows[FEATURES][unit])).sum();
            logits.push((point.unwrap_or(PASS), logit as f32 / (SCALE * SCALE)));
        });

        let lost = logits.pop().map_or(0.0, |(_, logit)| logit);
        let best = logits.iter().fold(f32::MIN, |best, &(_, logit)| best.max(logit));
        let total =
            best + ln(logits.iter().filter(|it| it.1 > best - NEGLIGIBLE).map(|&(_, logit)| exp(logit - best)).sum());
        let doubt = DOUBT_WEIGHT * ln(1.0 + exp((lost - total).min(20.0)));
        logits.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        let ranked = |&(point, logit): &(Point, f32)| RankedMove {
            point,
            cost: (MOVE_COST + COST_PER_NAT * (total - logit + doubt)).min(MAX_COST) as u8,
        };
        moves.extend(logits.iter().map(ranked));
    }
}
