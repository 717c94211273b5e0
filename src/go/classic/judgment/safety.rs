//! Each group's chance to live.

use super::Evidence;
use super::survey::{Group, NO_GROUP, Survey};
use crate::go::classic::maths::{log_odds, logistic};
use crate::go::classic::params::{Blend, Safety};
use crate::go::classic::reading::Status;
use crate::go::rules::{Stone, sign};

/// From the capture search alone.
pub fn tactical(survey: &Survey) -> Vec<f32> {
    let safety = |group: &Group| match group.status {
        Status::Dead => 0.0,
        Status::Critical { .. } if group.color == survey.to_move => 0.7,
        Status::Critical { .. } => 0.4,
        Status::Safe | Status::Unknown => 1.0,
    };
    survey.groups.iter().map(safety).collect()
}

/// The log odds of life, from a first map of control.
pub fn odds(survey: &Survey, control: &[f32], params: &Safety) -> Vec<f32> {
    let (mut space, mut room) = (vec![0.0f32; survey.groups.len()], vec![0.0f32; survey.groups.len()]);
    for (side, sign) in [(0, 1.0), (1, -1.0)] {
        for (((&group, &steps), &control), &stone) in
            survey.nearest[side].iter().zip(&survey.steps[side]).zip(control).zip(&survey.living)
        {
            if group != NO_GROUP && stone == Stone::Empty && steps <= 4 {
                let own: f32 = sign * control;
                space[usize::from(group)] += own.max(0.0) * own * own;
                room[usize::from(group)] += (own + 0.5).clamp(0.0, 0.5);
            }
        }
    }
    let alone = |(index, group): (usize, &Group)| {
        let moves_first = group.color == survey.to_move;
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
            + params.eye_space * space[index].min(16.0).sqrt()
            + params.room * room[index].min(16.0).sqrt()
            + params.size * (group.stones.len() as f32).min(25.0).sqrt()
            + params.grade * group.grade.min(9.0)
            + params.crowding * survey.filled
    };
    let odds: Vec<f32> = survey.groups.iter().enumerate().map(alone).collect();
    // A group is safer for having a weak enemy beside it, and for being the stronger of the two.
    let (chances, mut prey): (Vec<f32>, _) =
        (odds.iter().map(|&odds| logistic(odds)).collect(), vec![0.0f32; odds.len()]);
    let mut lead = prey.clone();
    for &[black, white] in &survey.fronts {
        for (own, enemy) in [(usize::from(black), usize::from(white)), (usize::from(white), usize::from(black))] {
            let worth = (survey.groups[enemy].stones.len() as f32 / 4.0).min(1.0);
            prey[own] = prey[own].max(worth * (1.0 - chances[enemy]));
            lead[own] = lead[own].max(worth * (chances[own] - chances[enemy]));
        }
    }
    (0..odds.len())
        .map(|group| odds[group] + params.weak_neighbour * prey[group] + params.weaker_neighbour * lead[group])
        .collect()
}

/// Joins those odds with the evidence.
pub fn chances(survey: &Survey, odds: &[f32], evidence: Evidence, params: &Blend) -> Vec<f32> {
    let chance = |(group, &odds): (&Group, &f32)| {
        let in_favour = |map: &[f32]| {
            sign(group.color) * group.stones.iter().map(|&stone| map[stone]).sum::<f32>() / group.stones.len() as f32
        };
        match evidence {
            _ if group.status == Status::Dead => 0.0,
            Evidence::None => logistic(odds),
            Evidence::Lean(lean) => logistic(odds + in_favour(lean)),
            Evidence::Ownership(ownership) => {
                let weight = params.survival + params.late_survival * survey.filled;
                logistic(
                    params.optimism + params.judged_odds * odds + weight * log_odds(0.5 + 0.48 * in_favour(ownership)),
                )
            }
        }
    };
    survey.groups.iter().zip(odds).map(chance).collect()
}
