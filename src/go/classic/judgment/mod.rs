//! Positional judgment: which groups live, who controls each point, and what that is worth.

pub mod count;
mod influence;
mod safety;
pub mod survey;
pub mod tactics;

use influence::Terrain;
use survey::{NO_GROUP, Survey};

use super::maths::{logistic, power};
use super::params::{Chance, Model, Worth};
use crate::go::rules::{Stone, sign};

/// A group is thick from this safety on.
const THICK: f32 = 0.9;

pub struct Judgment {
    /// For each group, its chance to live.
    pub safety: Vec<f32>,
    /// For each point, from -1 for White to 1 for Black.
    pub control: Vec<f32>,
    /// For each group, the sum of its control over the empty points that are nearest to it.
    pub holdings: Vec<f32>,
    /// For each group, how much of that is still in doubt.
    pub prospects: Vec<f32>,
}

/// The sums from which the lead follows, each for Black less White.
#[derive(Clone, Copy, Debug, Default)]
pub struct Balance {
    pub area: f32,
    /// The prospects of thick groups, and those of the others.
    pub thick_prospects: f32,
    pub thin_prospects: f32,
    /// Groups that must yet be cared for.
    pub weakness: f32,
    /// Stones whose life is in doubt.
    pub stones_at_risk: f32,
    /// Area by the continuations less that by the judgment.
    pub dissent: f32,
    /// 1 if Black is to move, else -1.
    pub turn: f32,
    /// The points that are still in doubt, for both sides together.
    pub open: f32,
    /// The same as a share of the board.
    pub open_share: f32,
    /// The area by a plain count, if one was made.
    pub counted: Option<f32>,
}

/// What is known of a position from elsewhere, for each point and in Black's favour.
#[derive(Clone, Copy)]
pub enum Evidence<'a> {
    None,
    /// Who had it after quick continuations.
    Ownership(&'a [f32]),
    /// What those added to the log odds of life, in a position a move or two before.
    Lean(&'a [f32]),
}

impl Judgment {
    pub fn new(survey: &Survey, evidence: Evidence, model: &Model) -> Judgment {
        let terrain = Terrain::new(survey, &model.influence);
        let first = influence::control(survey, &terrain, &safety::tactical(survey), &model.influence);
        let safety = safety::chances(survey, &safety::odds(survey, &first, &model.safety), evidence, &model.blend);
        let mut control = influence::control(survey, &terrain, &safety, &model.influence);
        let (mut holdings, mut prospects) = (vec![0.0; safety.len()], vec![0.0; safety.len()]);
        for point in survey.grid.points().filter(|&point| survey.living[point] == Stone::Empty) {
            let control = &mut control[point];
            if let Evidence::Ownership(ownership) = evidence {
                // Where a side's stones alone reach, continuations add nothing but their blunders.
                let doubt = 1.0 - control.abs();
                *control = (*control
                    + doubt * (model.blend.ownership * ownership[point] - model.blend.doubt * *control))
                    .clamp(-1.0, 1.0);
            }
            let group = survey.nearest[usize::from(*control < 0.0)][point];
            if group != NO_GROUP {
                holdings[usize::from(group)] += control.abs();
                prospects[usize::from(group)] += control.abs() * (1.0 - control.abs());
            }
        }
        Judgment { safety, control, holdings, prospects }
    }

    pub fn is_thick(&self, group: usize) -> bool {
        self.safety[group] >= THICK
    }

    /// The basic and the added value of a thick group.
    pub fn thickness(&self, group: usize, worth: &Worth) -> Option<[f32; 2]> {
        self.is_thick(group).then(|| [self.holdings[group], worth.thickness * self.prospects[group]])
    }

    pub fn balance(&self, survey: &Survey, ownership: Option<&[f32]>) -> Balance {
        let area: f32 = self.control.iter().sum();
        let dissent = ownership.map_or(0.0, |ownership| ownership.iter().sum::<f32>() - area);
        let open: f32 = survey.grid.points().map(|point| 1.0 - self.control[point] * self.control[point]).sum();
        let mut balance = Balance {
            area,
            dissent,
            turn: sign(survey.to_move),
            open,
            open_share: open / survey.grid.size.points() as f32,
            ..Balance::default()
        };
        for (index, group) in survey.groups.iter().enumerate() {
            let (sign, safety) = (sign(group.color), self.safety[index]);
            *if self.is_thick(index) { &mut balance.thick_prospects } else { &mut balance.thin_prospects } +=
                sign * self.prospects[index];
            balance.weakness += sign * 4.0 * safety * (1.0 - safety);
            balance.stones_at_risk += sign * safety * (1.0 - safety) * group.stones.len() as f32;
        }
        balance
    }
}

impl Balance {
    /// By how much a `lead` misses the `result` of a counted game. Such games are close whatever their middle looked
    /// like, so a plain difference would reward leads that say nothing. This discounts the lead instead.
    pub fn miss(&self, lead: f32, result: f32) -> f32 {
        let doubt = self.open_share / 0.24;
        (lead / (1.0 + doubt * doubt) - result).abs()
    }

    /// Black's area less White's, as it is likely to be at the end.
    pub fn expected_area(&self, worth: &Worth) -> f32 {
        let openness = (self.open / 100.0).min(3.0);
        let judged = self.area
            + worth.thickness * self.thick_prospects
            + worth.thin_prospects * self.thin_prospects
            + worth.weak_group * self.weakness
            + worth.stone_at_risk * self.stones_at_risk
            + worth.dissent * openness.min(1.0) * self.dissent
            + self.turn * (worth.last_move + worth.initiative * openness)
            + worth.head_start * self.open_share;
        let is_over = logistic((worth.count_takes_over - self.open_share) / 0.015);
        let trust = is_over + (1.0 - is_over) * worth.count * (2.0 - 3.0 * self.open_share).clamp(0.0, 1.0);
        judged + trust * self.counted.map_or(0.0, |counted| counted - judged)
    }
}

/// Black's chance to win with this lead while `open` points are in doubt.
pub fn win_chance(lead: f32, open: f32, params: &Chance) -> f32 {
    let spread = params.final_spread + params.open_spread * power(open / 100.0, params.growth);
    let margin = (lead + params.bias * open / 100.0) / spread;
    // A lead that looks huge is now and then a misjudged group, so the odds grow less than in proportion.
    logistic(margin / (1.0 + params.scepticism * margin.abs().sqrt()))
}
