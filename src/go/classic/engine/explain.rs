//! Writes out the classic engine's judgment of groups.

use std::fmt::Write;

use crate::board::Color;
use crate::go::classic::analyst::{Analysis, Analyst};
use crate::go::rules::{Game, color_name};
use crate::go::solver::Status;

const LEGEND: &str = "safety: the chance to live; thickness: the points that a strong group's influence is worth\n";

/// A table with a row for each group.
pub fn groups(game: &Game, analysis: &Analysis, analyst: &Analyst) -> String {
    let (grid, mut text) = (game.grid(), "group  colour  stones  eyes  safety  thickness  tactics\n".to_owned());
    let mut groups: Vec<_> = analysis.group_map.groups.iter().enumerate().collect();
    groups.sort_by_key(|(_, group)| (group.color == Color::White, group.stones.iter().min()));
    for (index, group) in groups {
        let thickness = analysis.judgment.thickness(index, analyst.point_values());
        let tactics = match group.status {
            Status::Critical { attack, defence } => {
                let verb = if group.is_proved { "kills" } else { "captures" };
                format!("{} {verb}, {} saves", grid.name(attack), grid.name(defence))
            }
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
            100.0 * analysis.judgment.safety[index],
            thickness.map_or("-".into(), |[basic, added]| format!("{:.1}", basic + added)),
        );
        let _ = writeln!(text, "{}", row.trim_end());
    }
    text + LEGEND
}
