//! Combines influence, group safety and playouts into the control of each point.

use super::evidence::PlayoutEvidence;
use super::groups::{GroupMap, NO_GROUP};
use super::influence::{self, EdgeEffects};
use super::lead::LeadTerms;
use super::safety;
use crate::go::classic::params::{Model, PointValues};
use crate::go::life::Correction;
use crate::go::rules::{Point, Position, Stone, sign};

/// A group is thick from this safety on.
const THICK_SAFETY: f32 = 0.9;

/// Which groups live, and who controls each point.
pub struct Judgment {
    /// For each group, the probability that it lives.
    pub safety: Vec<f32>,
    /// For each point, from -1 for White to 1 for Black.
    pub control: Vec<f32>,
    /// For each group, the sum of its control over the empty points that are nearest to it.
    pub controlled_points: Vec<f32>,
    /// For each group, the part of that control which is still undecided: the sum of `c (1 - c)`.
    pub undecided_control: Vec<f32>,
}

impl Judgment {
    pub fn new(group_map: &GroupMap, evidence: PlayoutEvidence, model: &Model) -> Judgment {
        let edge_effects = EdgeEffects::new(group_map, &model.influence);
        let tactical_control =
            influence::control(group_map, &edge_effects, &safety::tactical(group_map), &model.influence);
        let safety = safety::probabilities(
            group_map,
            &safety::odds(group_map, &tactical_control, &model.safety),
            evidence,
            &model.blend,
        );
        let mut control = influence::control(group_map, &edge_effects, &safety, &model.influence);
        let (mut controlled_points, mut undecided_control) = (vec![0.0; safety.len()], vec![0.0; safety.len()]);
        for point in group_map.grid.points().filter(|&point| group_map.living[point] == Stone::Empty) {
            let control = &mut control[point];
            if let PlayoutEvidence::Ownership(ownership) = evidence {
                // Where influence is decisive, playouts add only their blunders, so they count only where it is not.
                let uncertainty = 1.0 - control.abs();
                *control = (*control
                    + uncertainty
                        * (model.blend.ownership * ownership[point] - model.blend.control_discount * *control))
                    .clamp(-1.0, 1.0);
            }
            let group = group_map.nearest[usize::from(*control < 0.0)][point];
            if group != NO_GROUP {
                controlled_points[usize::from(group)] += control.abs();
                undecided_control[usize::from(group)] += control.abs() * (1.0 - control.abs());
            }
        }
        Judgment { safety, control, controlled_points, undecided_control }
    }

    /// The stones that are more likely to die than to live.
    pub fn dead_stones(&self, group_map: &GroupMap) -> Vec<Point> {
        let dead = group_map.groups.iter().zip(&self.safety).filter(|(_, safety)| **safety < 0.5);
        let mut stones: Vec<Point> = dead.flat_map(|(group, _)| group.stones.iter().copied()).collect();
        stones.sort_unstable();
        stones
    }

    /// Takes a status that has been read out in place of the estimate.
    pub fn overrule(&mut self, position: &Position, group_map: &GroupMap, correction: &Correction) {
        correction.apply(position, &mut self.control);
        for (group, safety) in group_map.groups.iter().zip(&mut self.safety) {
            let is_own = group.color == correction.color;
            if (is_own || correction.is_dead) && group.stones.iter().any(|stone| correction.points.contains(stone)) {
                *safety = f32::from(is_own != correction.is_dead);
            }
        }
    }

    pub fn is_thick(&self, group: usize) -> bool {
        self.safety[group] >= THICK_SAFETY
    }

    /// For a thick group, returns the points that it controls, and the further points that its thickness is worth.
    pub fn thickness(&self, group: usize, point_values: &PointValues) -> Option<[f32; 2]> {
        self.is_thick(group)
            .then(|| [self.controlled_points[group], point_values.thickness * self.undecided_control[group]])
    }

    pub fn lead_terms(&self, group_map: &GroupMap, ownership: Option<&[f32]>) -> LeadTerms {
        let area: f32 = self.control.iter().sum();
        let playout_disagreement = ownership.map_or(0.0, |ownership| ownership.iter().sum::<f32>() - area);
        let undecided: f32 = group_map.grid.points().map(|point| 1.0 - self.control[point] * self.control[point]).sum();
        let mut lead_terms = LeadTerms {
            area,
            playout_disagreement,
            turn: sign(group_map.to_move),
            undecided,
            undecided_share: undecided / group_map.grid.size.points() as f32,
            ..LeadTerms::default()
        };
        for (index, group) in group_map.groups.iter().enumerate() {
            let (sign, safety) = (sign(group.color), self.safety[index]);
            *if self.is_thick(index) {
                &mut lead_terms.thick_undecided_control
            } else {
                &mut lead_terms.thin_undecided_control
            } += sign * self.undecided_control[index];
            lead_terms.weakness += sign * 4.0 * safety * (1.0 - safety);
            lead_terms.stones_at_risk += sign * safety * (1.0 - safety) * group.stones.len() as f32;
        }
        lead_terms
    }
}
