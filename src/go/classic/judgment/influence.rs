//! The influence model. A side's influence spreads from its stones until the opponent's stones block it.

use super::groups::GroupMap;
use crate::board::Color;
use crate::go::classic::params::Influence;
use crate::go::maths::exp;
use crate::go::rules::{Stone, sign};
use crate::go::solver::Status;

/// The number of steps that influence spreads.
const SPREAD_STEPS: usize = 7;
/// A group radiates its full influence from this total grade of its liberties on.
const FULL_INFLUENCE_GRADE: f32 = 7.0;
/// This keeps the denominator of control above 0.
const MIN_OPENNESS: f32 = 1e-5;

/// How each point's distance from the edge affects influence. It is the same for both sides and all groups.
pub struct EdgeEffects {
    /// The share of influence that passes through each point. It is 0 outside the board.
    transmissions: Vec<f32>,
    /// A term in the denominator of each point's control. The higher it is, the more influence it takes to control the
    /// point.
    openness: Vec<f32>,
}

impl EdgeEffects {
    pub fn new(group_map: &GroupMap, params: &Influence) -> EdgeEffects {
        let (grid, openness_decay) = (group_map.grid, exp(-params.openness_decay * group_map.filled));
        let transmissions = [
            params.transmission_first_line,
            params.transmission_second_line,
            params.transmission,
            params.transmission,
            params.transmission,
        ];
        let open =
            [params.open_edge, params.open_edge, params.open_third_line, params.open_fourth_line, params.open_centre];
        let mut edge_effects = EdgeEffects { transmissions: vec![0.0; grid.len()], openness: vec![1.0; grid.len()] };
        let (width, height) = (grid.size.width(), grid.size.height());
        for row in 0..height {
            for column in 0..width {
                let line = row.min(height - 1 - row).min(column).min(width - 1 - column).min(4);
                edge_effects.transmissions[grid.point(column, row)] = transmissions[line];
                edge_effects.openness[grid.point(column, row)] = MIN_OPENNESS + open[line] * openness_decay;
            }
        }
        edge_effects
    }
}

/// Returns the control of each point, from -1 for White to 1 for Black, given each group's safety.
pub fn control(group_map: &GroupMap, edge_effects: &EdgeEffects, safety: &[f32], params: &Influence) -> Vec<f32> {
    let mut presence = [0, 1].map(|_| vec![0.0; group_map.grid.len()]);
    for (group, &safety) in group_map.groups.iter().zip(safety) {
        group.stones.iter().for_each(|&stone| presence[group.color as usize][stone] = safety);
    }
    let [black, white] =
        [Color::Black, Color::White].map(|color| influence(group_map, edge_effects, &presence, safety, color, params));
    let mut control: Vec<f32> = (black.iter().zip(&white).zip(&edge_effects.openness))
        .map(|((black, white), openness)| {
            let share = (black - white) / (black + white + openness);
            share * (1.0 + params.sharpness) / (1.0 + params.sharpness * share.abs())
        })
        .collect();
    for (group, &safety) in group_map.groups.iter().zip(safety) {
        group.stones.iter().for_each(|&stone| control[stone] = sign(group.color) * (2.0 * safety - 1.0));
    }
    control
}

/// Returns the influence of `color` on each point.
fn influence(
    group_map: &GroupMap,
    edge_effects: &EdgeEffects,
    presence: &[Vec<f32>; 2],
    safety: &[f32],
    color: Color,
    params: &Influence,
) -> Vec<f32> {
    let (stride, len) = (group_map.grid.stride, group_map.grid.len());
    let (first, count) = (stride + 1, len - 2 * stride - 2);
    let first_point = group_map.grid.point(0, 0);
    let enemy = &presence[color.opposite() as usize];
    let mut entry: Vec<f32> = group_map.living.iter().map(|&stone| f32::from(stone == Stone::Empty)).collect();
    group_map.guarded[color as usize].iter().for_each(|&point| entry[point] = params.guarded_entry);
    let mut exit = edge_effects.transmissions.clone();
    for (offsets, block) in [
        (group_map.grid.beside(first_point), params.block),
        (group_map.grid.diagonal(first_point), params.block_diagonal),
    ] {
        for offset in offsets {
            exit[first..]
                .iter_mut()
                .zip(&enemy[offset.index()..][..count])
                .for_each(|(exit, enemy)| *exit *= 1.0 - block * enemy);
        }
    }
    let mut source = vec![0.0; len];
    for (group, &safety) in group_map.groups.iter().zip(safety) {
        let emitted = if group.color == color {
            safety * (1.0 - params.short_of_liberties * (1.0 - group.grade / FULL_INFLUENCE_GRADE).max(0.0))
        } else {
            params.dead_stone_influence * (1.0 - safety) * (1.0 - safety)
        };
        for stone in group.stones.iter().copied() {
            source[stone] = emitted;
            if group.color == color && group.status != Status::Dead {
                exit[stone] = 1.0;
            } else if group.color != color {
                entry[stone] = 1.0 - safety;
            }
        }
    }
    let (mut influence, mut sent) = (source.clone(), vec![0.0; len]);
    let greater = |a: f32, b: f32| if a > b { a } else { b };
    for _ in 0..SPREAD_STEPS {
        sent.iter_mut().zip(&influence).zip(&exit).for_each(|((sent, influence), exit)| *sent = influence * exit);
        let [up, left, down, right] = group_map.grid.beside(first_point).map(|offset| &sent[offset.index()..][..count]);
        let (influence, source, entry) =
            (&mut influence[first..][..count], &source[first..][..count], &entry[first..][..count]);
        for at in 0..count {
            let strongest = greater(greater(up[at], left[at]), greater(down[at], right[at]));
            let joint = strongest + params.support * (up[at] + left[at] + down[at] + right[at] - strongest);
            influence[at] =
                greater(source[at], entry[at] * if joint < params.ceiling { joint } else { params.ceiling });
        }
    }
    influence
}
