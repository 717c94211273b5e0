//! The rollout policy, which gives each move of a playout a strength. Moves are drawn in proportion to it.
//!
//! The strength is a product of three kinds of feature: the *ring* (the 3x3 pattern around the move), the *cross* (the
//! liberties of the four adjacent strings), and the *reasons* that make it a reply to the last moves.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::replies::REASONS;
use super::surroundings::{cross, ring};
use crate::board::Color;
use crate::go::classic::ratings::Rating;
use crate::go::maths::exp;
use crate::go::rules::{Point, Position, rounded};

const RINGS: usize = 1 << 16;
const CROSSES: usize = 1 << 12;
/// The number of features. Rings come first, then crosses, then reasons.
pub const FEATURES: usize = RINGS + CROSSES + REASONS;

/// The log strengths of reasons are multiplied by this. People ignore a threat when they have a bigger move, but a
/// playout has none, so it should reply more often than they do.
const REPLY_BOOST: f32 = 1.3;
/// The largest log strength that a parameter file may hold.
const MAX_LOG_STRENGTH: f32 = 15.0;

/// The policy as the parameter file holds it: log strengths, keyed by the lowest code among each pattern's symmetries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredRolloutPolicy {
    rings: BTreeMap<u16, f32>,
    crosses: BTreeMap<u16, f32>,
    reasons: [f32; REASONS],
}

/// The policy as lookup tables of strengths.
pub struct RolloutPolicy {
    rings: Box<[f32]>,
    crosses: Box<[f32]>,
    reasons: [f32; REASONS],
}

/// Whether a stone in the middle of this cross would have no liberty.
fn is_suicide(cross: usize) -> bool {
    (0..4).all(|side| matches!(cross >> (3 * side) & 7, 1 | 2 | 6 | 7))
}

pub fn canonical_cross(cross: usize) -> usize {
    let mut classes = [0, 3, 6, 9].map(|shift| cross >> shift & 7);
    classes.sort_unstable();
    classes.iter().fold(0, |cross, class| cross << 3 | class)
}

fn ring_symmetries(ring: u16) -> [u16; 8] {
    let [beside, diagonal] = ring.to_le_bytes();
    let reverse = |pairs: u8| (pairs.reverse_bits() & 0x55) << 1 | pairs.reverse_bits() >> 1 & 0x55;
    let both = [[beside, diagonal], [reverse(beside).rotate_left(2), reverse(diagonal)]];
    std::array::from_fn(|index| u16::from_le_bytes(both[index / 4].map(|pairs| pairs.rotate_left(2 * index as u32))))
}

/// The features of a move, for learning.
pub fn features(position: &Position, point: Point, color: Color, reasons: u32) -> impl Iterator<Item = usize> {
    let ring = ring_symmetries(ring(position, point, color) as u16).into_iter().fold(u16::MAX, u16::min);
    let reasons = (0..REASONS).filter(move |reason| reasons >> reason & 1 != 0).map(|reason| RINGS + CROSSES + reason);
    [ring.into(), RINGS + canonical_cross(cross(position, point, color))].into_iter().chain(reasons)
}

impl StoredRolloutPolicy {
    pub fn from_ratings(ratings: &[Rating]) -> StoredRolloutPolicy {
        let value = |rating: &Rating| rounded(rating.value, 2) as f32;
        let seen = |ratings: &[Rating]| {
            let rated = ratings.iter().enumerate().filter(|(_, rating)| value(rating) != 0.0);
            rated.map(|(code, rating)| (code as u16, value(rating))).collect()
        };
        let reasons = std::array::from_fn(|reason| value(&ratings[RINGS + CROSSES + reason]));
        StoredRolloutPolicy { rings: seen(&ratings[..RINGS]), crosses: seen(&ratings[RINGS..][..CROSSES]), reasons }
    }

    pub fn is_in_range(&self) -> bool {
        self.rings
            .values()
            .chain(self.crosses.values())
            .chain(&self.reasons)
            .all(|value| value.abs() <= MAX_LOG_STRENGTH)
    }
}

impl RolloutPolicy {
    pub fn new(stored: &StoredRolloutPolicy) -> RolloutPolicy {
        let mut rings = vec![1.0; RINGS];
        for (&ring, &value) in &stored.rings {
            ring_symmetries(ring).into_iter().for_each(|turned| rings[usize::from(turned)] = exp(value));
        }
        let cross = |cross| match stored.crosses.get(&(canonical_cross(cross) as u16)) {
            _ if is_suicide(cross) => 0.0,
            value => value.map_or(1.0, |&value| exp(value)),
        };
        let reasons = stored.reasons.map(|value| exp(REPLY_BOOST * value));
        RolloutPolicy { rings: rings.into(), crosses: (0..CROSSES).map(cross).collect(), reasons }
    }

    /// Returns the strength of a move on the empty `point`. It is 0 for a suicide.
    #[inline(always)]
    pub fn strength(&self, position: &Position, point: Point, color: Color, mut reasons: u32) -> f32 {
        let mut strength = self.rings[ring(position, point, color)] * self.crosses[cross(position, point, color)];
        while reasons != 0 {
            strength *= self.reasons[reasons.trailing_zeros() as usize];
            reasons &= reasons - 1;
        }
        strength
    }
}
