//! Turns a judgment into a lead in points and a win probability.

use crate::board::Color;
use crate::go::classic::params::{OpeningValues, PointValues, WinModel};
use crate::go::maths::{logistic, power};
use crate::go::rules::Game;

/// The fitted parameters are given for each this many undecided points.
const UNDECIDED_UNIT: f32 = 100.0;
/// The value of the turn stops growing at this many of those units.
const MAX_UNDECIDED_UNITS: f32 = 3.0;
/// With this share of the board undecided, [`LeadTerms::lead_error`] halves the lead.
const LEAD_HALVING_SHARE: f32 = 0.24;
/// The width, as an undecided share of the board, of the logistic step at which the count replaces the estimate.
const COUNT_TRANSITION_WIDTH: f32 = 0.015;

/// The terms from which the lead is computed. Where a term has a side, it is Black's amount minus White's.
#[derive(Clone, Copy, Debug, Default)]
pub struct LeadTerms {
    /// The sum of the control of all points.
    pub area: f32,
    /// The undecided control of thick groups.
    pub thick_undecided_control: f32,
    /// The undecided control of the other groups.
    pub thin_undecided_control: f32,
    /// The number of weak groups. A group counts fully at a safety of one half, and not at all at 0 or 1.
    pub weakness: f32,
    /// The stones of such groups, weighted by the variance of their survival.
    pub stones_at_risk: f32,
    /// The area by playouts minus the area by control.
    pub playout_disagreement: f32,
    /// 1 if Black is to move, else -1.
    pub turn: f32,
    /// The number of undecided points, the sum of `1 - control²`.
    pub undecided: f32,
    /// That number as a share of the board.
    pub undecided_share: f32,
    /// The area by counting the game as if it were over, if that was done.
    pub counted: Option<f32>,
}

impl LeadTerms {
    /// Returns the error of a `lead` against the `result` of a counted game.
    ///
    /// Games that get counted are close, however their middle game looked, so the bare difference would reward always
    /// predicting 0. The lead is therefore discounted by how much of the board is undecided.
    pub fn lead_error(&self, lead: f32, result: f32) -> f32 {
        let uncertainty = self.undecided_share / LEAD_HALVING_SHARE;
        (lead / (1.0 + uncertainty * uncertainty) - result).abs()
    }

    /// Returns the expected final area of Black minus that of White.
    pub fn expected_area(&self, point_values: &PointValues) -> f32 {
        let undecided_units = (self.undecided / UNDECIDED_UNIT).min(MAX_UNDECIDED_UNITS);
        let estimated = self.area
            + point_values.thickness * self.thick_undecided_control
            + point_values.thin_undecided_control * self.thin_undecided_control
            + point_values.weak_group * self.weakness
            + point_values.stone_at_risk * self.stones_at_risk
            + point_values.playout_disagreement * undecided_units.min(1.0) * self.playout_disagreement
            + self.turn * (point_values.endgame_turn + point_values.initiative * undecided_units)
            + point_values.head_start * self.undecided_share;
        let is_over = logistic((point_values.count_takes_over - self.undecided_share) / COUNT_TRANSITION_WIDTH);
        // Before the endgame, the count's weight rises from 0 to its fitted value as the undecided share falls from 2/3
        // to 1/3.
        let count_weight =
            is_over + (1.0 - is_over) * point_values.count * (2.0 - 3.0 * self.undecided_share).clamp(0.0, 1.0);
        estimated + count_weight * self.counted.map_or(0.0, |counted| counted - estimated)
    }
}

/// The terms from which the correction of the lead in the opening is computed.
#[derive(Clone, Copy, Debug)]
pub struct OpeningTerms {
    pub white_began: bool,
    /// The handicap stones after the first, which is only the first move.
    extra_stones: f32,
    undecided: f32,
    filled: f32,
}

impl OpeningTerms {
    pub fn new(game: &Game, undecided: f32, filled: f32) -> OpeningTerms {
        let white_began = game.surplus < i32::from(game.to_move == Color::White);
        OpeningTerms { white_began, extra_stones: game.handicap().saturating_sub(1) as f32, undecided, filled }
    }

    /// Returns the points to add to Black's lead.
    pub fn correction(&self, values: &OpeningValues) -> f32 {
        let first_move = if self.white_began { -values.first_move } else { values.first_move };
        let undecided_units = (self.undecided / UNDECIDED_UNIT).min(MAX_UNDECIDED_UNITS);
        let remaining = (1.0 - self.filled / values.ends_at).max(0.0);
        (first_move + values.handicap_stone * self.extra_stones) * undecided_units * remaining
    }
}

/// Returns Black's win probability with this lead while `undecided` points are undecided.
pub fn black_win_probability(lead: f32, undecided: f32, params: &WinModel) -> f32 {
    let spread = params.final_spread + params.open_spread * power(undecided / UNDECIDED_UNIT, params.growth);
    let margin = (lead + params.bias * undecided / UNDECIDED_UNIT) / spread;
    // A lead that looks huge sometimes comes from a misjudged group, so the log odds grow less than in proportion.
    logistic(margin / (1.0 + params.large_lead_damping * margin.abs().sqrt()))
}
