//! Explains a verdict, which may be another engine's, by the classic engine's groups.

use std::fmt::Write;

use super::standing;
use crate::board::Color;
use crate::go::classic::analyst::{Analysis, Analyst};
use crate::go::engine::Assessment;
use crate::go::rules::{Game, color_name, ownership_of};
use crate::go::solver::{Region, Status};

const LEGEND: &str = "safety: the chance to live; thickness: the points that a strong group's influence is worth\n";

pub struct Groups<'a> {
    pub(super) game: &'a Game,
    pub(super) analysis: Analysis,
    pub(super) analyst: &'a Analyst,
}

impl Groups<'_> {
    /// The classic engine's own verdict.
    pub fn estimate(&self) -> Assessment {
        let Analysis { judgment, count, .. } = &self.analysis;
        Assessment {
            is_finished: self.analysis.looks_finished(),
            thickness: Some(self.analyst.summarize(&self.analysis).thickness),
            ..Assessment::new(standing(&self.analysis), judgment.control.clone(), count.dead.clone())
        }
    }

    /// Makes another engine's `ownership` agree with what the solver has proved of life and death.
    pub fn overrule(&self, ownership: &mut [f32]) {
        let (position, control) = (&self.game.position, &self.analysis.judgment.control);
        for group in &self.analysis.tactics.groups {
            let lives = |ownership: &[f32]| ownership_of(group.color, group.stones.iter().copied(), ownership) > 0.0;
            if lives(ownership) != lives(control) {
                let region = Region::around(position, group.stones[0]);
                // The proof took the wall to live, which a capturing race leaves open.
                if region != Region::within_wall(position, group.stones[0]) {
                    continue;
                }
                let ground = region.points().filter(|&point| position.at(point) != group.color.opposite());
                ground.for_each(|point| ownership[point] = control[point]);
            }
            group.stones.iter().for_each(|&stone| ownership[stone] = control[stone]);
        }
    }

    /// Adds the thickness, and a table with a row for each group.
    pub fn explain(&self, verdict: Assessment) -> Assessment {
        let thickness = Some(self.analyst.summarize(&self.analysis).thickness);
        Assessment { thickness, explanation: self.table(&verdict), ..verdict }
    }

    /// The safety is that of the verdict, so that it agrees with the dead stones beside it.
    fn table(&self, verdict: &Assessment) -> String {
        let Groups { game, analysis, analyst } = self;
        let (grid, mut text) = (game.grid(), "group  colour  stones  eyes  safety  thickness  tactics\n".to_owned());
        let mut groups: Vec<_> = analysis.group_map.groups.iter().enumerate().collect();
        groups.sort_by_key(|(_, group)| (group.color == Color::White, group.stones.iter().min()));
        for (index, group) in groups {
            let thickness = analysis.judgment.thickness(index, analyst.point_values());
            let living = group.stones.iter().filter(|stone| !verdict.dead.contains(stone));
            let safety = match verdict.count {
                Some(_) => living.count() as f32 / group.stones.len() as f32,
                None => ownership_of(group.color, group.stones.iter().copied(), &verdict.ownership).midpoint(1.0),
            };
            let tactics = match group.status {
                Status::Critical { attack, defence } => {
                    let verb = if group.is_proved { "kills" } else { "captures" };
                    format!("{} {verb}, {} saves", grid.name(attack), grid.name(defence))
                }
                // Such a group wins a capturing race, or its captor dies anyway.
                Status::Dead if safety > 0.5 => String::new(),
                Status::Dead if group.is_proved => "cannot make two eyes".into(),
                Status::Dead => "cannot escape capture".into(),
                Status::Safe if group.is_proved => "lives".into(),
                // A group that keeps its liberties may still lack eyes.
                Status::Safe | Status::Unknown => String::new(),
            };
            let row = format!(
                "{:7}{:8}{:6}{:6.1}{:7.0}%{:>11}  {tactics}",
                grid.names(group.stones.iter().min().copied()),
                color_name(group.color),
                group.stones.len(),
                group.eyes,
                100.0 * safety,
                thickness.map_or("-".into(), |[basic, added]| format!("{:.1}", basic + added)),
            );
            let _ = writeln!(text, "{}", row.trim_end());
        }
        text + LEGEND
    }
}
