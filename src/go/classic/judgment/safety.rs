//! Estimates each group's safety, which is the probability that it lives.

use super::evidence::PlayoutEvidence;
use super::groups::{Group, GroupMap, NO_GROUP};
use crate::go::classic::params::{Blend, Safety};
use crate::go::maths::{log_odds, logistic};
use crate::go::rules::{Stone, ownership_of};
use crate::go::solver::Status;

/// The first estimate for a string whose life depends on one move, if its owner is to move and if not.
const CRITICAL_SAFETY_TO_MOVE: f32 = 0.7;
const CRITICAL_SAFETY_WAITING: f32 = 0.4;
/// A group that is proved to live may still be given up, and one that can be killed may be left alone.
const PROVED_SAFETY: f32 = 0.97;
/// Points within this many steps of a group count as its space.
const MAX_SPACE_STEPS: u8 = 4;
// More space, stones or liberty grades than these make a group no safer.
const MAX_SPACE: f32 = 16.0;
const MAX_STONES: f32 = 25.0;
const MAX_GRADE: f32 = 9.0;
/// A weak enemy group with this many stones is worth a full eye space to its captor. Smaller ones count in proportion.
const FULL_CAPTURE_STONES: f32 = 4.0;
/// Maps an ownership from -1 to 1 to a survival rate just short of 0 and 1, whose log odds are finite.
const OWNERSHIP_TO_SURVIVAL: f32 = 0.48;

/// Returns a first estimate of each group's safety, from the capture search alone.
pub fn tactical(group_map: &GroupMap) -> Vec<f32> {
    let safety = |group: &Group| match group.status {
        Status::Dead => 0.0,
        Status::Critical { .. } if group.color == group_map.to_move => CRITICAL_SAFETY_TO_MOVE,
        Status::Critical { .. } => CRITICAL_SAFETY_WAITING,
        Status::Safe | Status::Unknown => 1.0,
    };
    group_map.groups.iter().map(safety).collect()
}

/// Returns the log odds that each group lives, given a first estimate of each point's `control`.
pub fn odds(group_map: &GroupMap, control: &[f32], params: &Safety) -> Vec<f32> {
    let (mut space, mut room) = (vec![0.0f32; group_map.groups.len()], vec![0.0f32; group_map.groups.len()]);
    for (side, sign) in [(0, 1.0), (1, -1.0)] {
        for (((&group, &steps), &control), &stone) in
            group_map.nearest[side].iter().zip(&group_map.steps[side]).zip(control).zip(&group_map.living)
        {
            if group != NO_GROUP && stone == Stone::Empty && steps <= MAX_SPACE_STEPS {
                let own: f32 = sign * control;
                space[usize::from(group)] += own.max(0.0) * own * own;
                room[usize::from(group)] += (own + 0.5).clamp(0.0, 0.5);
            }
        }
    }
    let own_log_odds = |(index, group): (usize, &Group)| {
        let moves_first = group.color == group_map.to_move;
        let tactics = match group.status {
            Status::Critical { .. } => {
                if moves_first {
                    params.critical_to_move
                } else {
                    params.critical_to_wait
                }
            }
            _ => params.to_move * f32::from(moves_first),
        };
        params.base
            + tactics
            + params.eye * group.eyes
            + params.second_eye * (group.eyes - 1.5).max(0.0)
            + params.eye_space * space[index].min(MAX_SPACE).sqrt()
            + params.room * room[index].min(MAX_SPACE).sqrt()
            + params.size * (group.stones.len() as f32).min(MAX_STONES).sqrt()
            + params.grade * group.grade.min(MAX_GRADE)
            + params.crowding * group_map.filled
    };
    let odds: Vec<f32> = group_map.groups.iter().enumerate().map(own_log_odds).collect();
    // A group is safer for having a weak enemy beside it, and for being the stronger of the two.
    let (probabilities, mut enemy_weakness): (Vec<f32>, _) =
        (odds.iter().map(|&odds| logistic(odds)).collect(), vec![0.0f32; odds.len()]);
    let mut advantage = enemy_weakness.clone();
    for &[black, white] in &group_map.fronts {
        for (own, enemy) in [(usize::from(black), usize::from(white)), (usize::from(white), usize::from(black))] {
            let size_weight = (group_map.groups[enemy].stones.len() as f32 / FULL_CAPTURE_STONES).min(1.0);
            enemy_weakness[own] = enemy_weakness[own].max(size_weight * (1.0 - probabilities[enemy]));
            advantage[own] = advantage[own].max(size_weight * (probabilities[own] - probabilities[enemy]));
        }
    }
    (0..odds.len())
        .map(|group| {
            odds[group] + params.weak_neighbour * enemy_weakness[group] + params.weaker_neighbour * advantage[group]
        })
        .collect()
}

/// Combines those log odds with the evidence of playouts, and returns each group's safety.
pub fn probabilities(group_map: &GroupMap, odds: &[f32], evidence: PlayoutEvidence, params: &Blend) -> Vec<f32> {
    let probability = |(group, &odds): (&Group, &f32)| {
        let in_favour = |map: &[f32]| ownership_of(group.color, group.stones.iter().copied(), map);
        match evidence {
            _ if group.status == Status::Dead => 0.0,
            _ if group.is_proved && (group.status == Status::Safe || group.color == group_map.to_move) => PROVED_SAFETY,
            _ if group.is_proved => 1.0 - PROVED_SAFETY,
            PlayoutEvidence::None => logistic(odds),
            PlayoutEvidence::EarlierCorrection(playout_correction) => logistic(odds + in_favour(playout_correction)),
            PlayoutEvidence::Ownership(ownership) => {
                let weight = params.survival + params.late_survival * group_map.filled;
                logistic(
                    params.survival_bias
                        + params.judged_odds * odds
                        + weight * log_odds(0.5 + OWNERSHIP_TO_SURVIVAL * in_favour(ownership)),
                )
            }
        }
    };
    group_map.groups.iter().zip(odds).map(probability).collect()
}
