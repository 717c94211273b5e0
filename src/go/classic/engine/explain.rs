//! Writes out the figures behind the classic engine's judgment of groups.

use std::fmt::Write;

use crate::board::Color;
use crate::go::classic::analyst::{Analysis, Analyst};
use crate::go::classic::reading::Status;
use crate::go::classic::reading::grades::{ESCAPE, graded};
use crate::go::rules::{Game, Point, Position, color_name, rounded};

/// The liberties of a group's weakest string, each with its grade.
fn weakest(position: &Position, stones: &[Point]) -> String {
    let Some(string) = stones.iter().copied().min_by_key(|&stone| (position.liberty_count(stone), stone)) else {
        return String::new();
    };
    let (count, name) = (position.liberty_count(string), position.grid.name(string));
    let grades = graded::<4>(position, string);
    let grades = grades.iter().map(|liberty| format!("{} {}", position.grid.name(liberty.point), liberty.grade(count)));
    format!(
        "{name}: {}",
        if count >= ESCAPE { format!("{count} liberties") } else { grades.collect::<Vec<_>>().join(", ") }
    )
}

/// A table with a row for each group.
pub fn groups(game: &Game, analysis: &Analysis, analyst: &Analyst) -> String {
    let grid = game.grid();
    let mut text =
        "group  colour  stones  grade  eyes  safety  thickness    search             weakest string: liberty grades\n"
            .to_owned();
    let mut groups: Vec<_> = analysis.group_map.groups.iter().enumerate().collect();
    groups.sort_by_key(|(_, group)| (group.color == Color::White, group.stones.iter().min()));
    for (index, group) in groups {
        let thickness = analysis.judgment.thickness(index, analyst.point_values());
        let search = match group.status {
            Status::Critical { attack, defence } => format!("critical {}/{}", grid.name(attack), grid.name(defence)),
            // The search asks only about liberties, and a group that keeps them may still lack eyes.
            Status::Safe => "no capture".into(),
            status => status.name().into(),
        };
        let _ = writeln!(
            text,
            "{:7}{:8}{:6}{:7.2}{:6.1}{:7.0}%  {:13}{search:19}{}",
            grid.names(group.stones.iter().min().copied()),
            color_name(group.color),
            group.stones.len(),
            group.grade,
            group.eyes,
            100.0 * analysis.judgment.safety[index],
            thickness.map_or("-".into(), |[basic, added]| format!("{basic:.1} {:+.1}", rounded(added, 1))),
            weakest(&game.position, &group.stones),
        );
    }
    text
}
