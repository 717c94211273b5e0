//! The averages that a node keeps, and the utility of an outcome. All values are Black's.

use std::f32::consts::{FRAC_1_PI, FRAC_2_PI};

use super::parameters::*;
use crate::board::Size;
use crate::go::engine::{Outlook, Standing};

/// The expected outcome of a position.
#[derive(Clone, Copy, Debug, Default)]
pub struct Values {
    /// From -1 for a loss to 1 for a win.
    pub win_loss: f32,
    pub lead: f32,
    pub score: f32,
    /// The mean square of the score.
    pub score_square: f32,
}

impl Values {
    pub fn score_stdev(self) -> f32 {
        (self.score_square - self.score * self.score).max(0.0).sqrt()
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Stats {
    pub visits: u32,
    pub weight: f32,
    pub values: Values,
    pub utility: f32,
    pub utility_square: f32,
}

impl Stats {
    /// Adds the visits of `other`, whose averages count with `weight`.
    pub fn merge(&mut self, other: &Stats, weight: f32) {
        self.visits += other.visits;
        self.weight += weight;
        let share = weight / self.weight;
        let mix = |mean: &mut f32, value: f32| *mean += share * (value - *mean);
        mix(&mut self.values.win_loss, other.values.win_loss);
        mix(&mut self.values.lead, other.values.lead);
        mix(&mut self.values.score, other.values.score);
        mix(&mut self.values.score_square, other.values.score_square);
        mix(&mut self.utility, other.utility);
        mix(&mut self.utility_square, other.utility_square);
    }

    pub fn utility_variance(&self) -> f32 {
        (self.utility_square - self.utility * self.utility).max(0.0)
    }

    /// The distance from the mean utility to its confidence bounds. Few visits add variance of their own.
    pub fn confidence_radius(&self) -> f32 {
        const UTILITY_RANGE: f32 = 1.0 + STATIC_SCORE_UTILITY + DYNAMIC_SCORE_UTILITY;
        let visits = self.visits.max(1) as f32;
        LCB_STDEVS * ((self.utility_variance() + UTILITY_RANGE.powi(2) / (1.0 + visits.powi(3))) / visits).sqrt()
    }

    pub fn outlook(&self) -> Outlook {
        let Stats { visits, weight, values, utility, .. } = *self;
        let standing = Standing { lead: values.lead, black_wins: (0.5 + 0.5 * values.win_loss).clamp(0.0, 1.0) };
        Outlook { visits, weight, standing, score_mean: values.score, score_stdev: values.score_stdev(), utility }
    }
}

/// Adds a term for the score to the result, so that the engine also plays well in a game that is won or lost.
#[derive(Clone, Copy)]
pub struct Utility {
    board_side: f32,
    centre: f32,
}

impl Utility {
    pub fn new(size: Size, expected_score: f32) -> Utility {
        let board_side = (size.points() as f32).sqrt();
        let max_pull = DYNAMIC_SCORE_SCALE * board_side;
        Utility { board_side, centre: expected_score - (SCORE_CENTRE_PULL * expected_score).clamp(-max_pull, max_pull) }
    }

    pub fn of(self, values: Values) -> f32 {
        // This approximates the mean of an arctangent over a normally distributed score.
        let variance = values.score_stdev().powi(2);
        let term = |score: f32, scale: f32| {
            FRAC_2_PI * (score / ((scale * self.board_side).powi(2) + FRAC_2_PI * variance).sqrt()).atan()
        };
        values.win_loss
            + STATIC_SCORE_UTILITY * term(values.score, STATIC_SCORE_SCALE)
            + DYNAMIC_SCORE_UTILITY * term(values.score - self.centre, DYNAMIC_SCORE_SCALE)
    }

    /// The utility of one point, where that is largest.
    pub fn per_point(size: Size) -> f32 {
        let slope = STATIC_SCORE_UTILITY / STATIC_SCORE_SCALE + DYNAMIC_SCORE_UTILITY / DYNAMIC_SCORE_SCALE;
        FRAC_2_PI * slope / (size.points() as f32).sqrt()
    }
}

/// One child, while its parent's averages are worked out.
pub struct Weighted {
    pub prior: f32,
    /// For the side that plays the move.
    pub utility: f32,
    pub weight: f32,
}

/// Lowers the weights of bad moves, whose visits are exploration and say little about the parent.
/// The children come in the order of their priors.
pub fn discount_bad_moves(children: &mut [Weighted]) {
    let (mut weight, mut utility_sum, mut prior) = (0.0, 0.0, 0.0);
    for child in children.iter_mut() {
        if weight > 0.0 && prior > 0.0 {
            let (gap, fair_share) = (utility_sum / weight - child.utility, 2.0 * weight * child.prior / prior);
            if gap > 0.0 && child.weight > fair_share {
                child.weight = fair_share + (child.weight - fair_share) * (-gap / NOISE_PRUNING_SCALE).exp();
            }
        }
        (weight, prior) = (weight + child.weight, prior + child.prior);
        utility_sum += child.weight * child.utility;
    }
    // Each weight is then scaled by the fourth root of the chance that its move is better than the mean.
    for child in children.iter_mut() {
        let z = (child.utility - utility_sum / weight) * (1.5 * child.weight.sqrt()).sqrt();
        child.weight *= (student_t3_cdf(z) + 1e-4).sqrt().sqrt();
    }
    let scale = weight / children.iter().map(|child| child.weight).sum::<f32>();
    children.iter_mut().for_each(|child| child.weight *= scale);
}

/// The distribution function of Student's t with three degrees of freedom.
fn student_t3_cdf(z: f32) -> f32 {
    let x = z / 3f32.sqrt();
    0.5 + FRAC_1_PI * (x / (1.0 + x * x) + x.atan())
}
