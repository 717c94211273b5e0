//! Influence: the chance that a side gets to a point, spreading from its stones until the other's block it.

use super::survey::Survey;
use crate::board::Color;
use crate::go::classic::maths::exp;
use crate::go::classic::params::Influence;
use crate::go::classic::reading::Status;
use crate::go::rules::{Stone, sign};

/// How many points far influence spreads.
const STEPS: usize = 7;

/// What the lines of the board do to influence, which is the same for both sides and all groups.
pub struct Terrain {
    /// The share that passes through a point. It is 0 on the rim.
    carries: Vec<f32>,
    /// The weight of the chance that neither side settles a point by its present stones.
    openness: Vec<f32>,
}

impl Terrain {
    pub fn new(survey: &Survey, params: &Influence) -> Terrain {
        let (grid, fading) = (survey.grid, exp(-params.fading * survey.filled));
        let carries = [params.carry_first_line, params.carry_second_line, params.carry, params.carry, params.carry];
        let open =
            [params.open_edge, params.open_edge, params.open_third_line, params.open_fourth_line, params.open_centre];
        let mut terrain = Terrain { carries: vec![0.0; grid.len()], openness: vec![1.0; grid.len()] };
        let (width, height) = (grid.size.width(), grid.size.height());
        for row in 0..height {
            for column in 0..width {
                let line = row.min(height - 1 - row).min(column).min(width - 1 - column).min(4);
                terrain.carries[grid.point(column, row)] = carries[line];
                terrain.openness[grid.point(column, row)] = 1e-5 + open[line] * fading;
            }
        }
        terrain
    }
}

/// The control of each point, from -1 for White to 1 for Black, given each group's chance to live.
pub fn control(survey: &Survey, terrain: &Terrain, safety: &[f32], params: &Influence) -> Vec<f32> {
    let mut presence = [0, 1].map(|_| vec![0.0; survey.grid.len()]);
    for (group, &safety) in survey.groups.iter().zip(safety) {
        group.stones.iter().for_each(|&stone| presence[group.color as usize][stone] = safety);
    }
    let [black, white] =
        [Color::Black, Color::White].map(|color| reach(survey, terrain, &presence, safety, color, params));
    let mut control: Vec<f32> = (black.iter().zip(&white).zip(&terrain.openness))
        .map(|((black, white), openness)| {
            let share = (black - white) / (black + white + openness);
            share * (1.0 + params.decisiveness) / (1.0 + params.decisiveness * share.abs())
        })
        .collect();
    for (group, &safety) in survey.groups.iter().zip(safety) {
        group.stones.iter().for_each(|&stone| control[stone] = sign(group.color) * (2.0 * safety - 1.0));
    }
    control
}

fn reach(
    survey: &Survey,
    terrain: &Terrain,
    presence: &[Vec<f32>; 2],
    safety: &[f32],
    color: Color,
    params: &Influence,
) -> Vec<f32> {
    let (stride, len) = (survey.grid.stride, survey.grid.len());
    let (first, count) = (stride + 1, len - 2 * stride - 2);
    let first_point = survey.grid.point(0, 0);
    let enemy = &presence[color.opposite() as usize];
    let mut entry: Vec<f32> = survey.living.iter().map(|&stone| f32::from(stone == Stone::Empty)).collect();
    survey.guarded[color as usize].iter().for_each(|&point| entry[point] = params.guarded_entry);
    let mut exit = terrain.carries.clone();
    for (offsets, block) in
        [(survey.grid.beside(first_point), params.block), (survey.grid.diagonal(first_point), params.block_diagonal)]
    {
        for offset in offsets {
            exit[first..]
                .iter_mut()
                .zip(&enemy[offset.index()..][..count])
                .for_each(|(exit, enemy)| *exit *= 1.0 - block * enemy);
        }
    }
    let mut source = vec![0.0; len];
    for (group, &safety) in survey.groups.iter().zip(safety) {
        let radiance = if group.color == color {
            safety * (1.0 - params.short_of_liberties * (1.0 - group.grade / 7.0).max(0.0))
        } else {
            params.claim * (1.0 - safety) * (1.0 - safety)
        };
        for stone in group.stones.iter().copied() {
            source[stone] = radiance;
            if group.color == color && group.status != Status::Dead {
                exit[stone] = 1.0;
            } else if group.color != color {
                entry[stone] = 1.0 - safety;
            }
        }
    }
    let (mut reach, mut sent) = (source.clone(), vec![0.0; len]);
    let greater = |a: f32, b: f32| if a > b { a } else { b };
    for _ in 0..STEPS {
        sent.iter_mut().zip(&reach).zip(&exit).for_each(|((sent, reach), exit)| *sent = reach * exit);
        let [up, left, down, right] = survey.grid.beside(first_point).map(|offset| &sent[offset.index()..][..count]);
        let (reach, source, entry) =
            (&mut reach[first..][..count], &source[first..][..count], &entry[first..][..count]);
        for at in 0..count {
            let strongest = greater(greater(up[at], left[at]), greater(down[at], right[at]));
            let joint = strongest + params.support * (up[at] + left[at] + down[at] + right[at] - strongest);
            reach[at] = greater(source[at], entry[at] * if joint < params.ceiling { joint } else { params.ceiling });
        }
    }
    reach
}
