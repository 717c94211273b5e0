//! Writes out the figures behind the classic engine's moves and judgments.

use std::fmt::Write;

use crate::board::Color;
use crate::go::classic::analyst::{Analysis, Analyst};
use crate::go::classic::player;
use crate::go::classic::reading::Status;
use crate::go::classic::reading::grades::{ESCAPE, graded};
use crate::go::engine::Suggestion;
use crate::go::rules::{Game, Point, Position, color_name, rounded};

pub const COLUMNS: &str = "  territory  strategic   shape  follow-up  class    weight   total  share";

pub fn suggestion(suggestion: &player::Suggestion, target: &str) -> Suggestion {
    let player::Suggestion { point, values, weight, total, share } = *suggestion;
    let [territory, strategic, shape, follow_up] =
        [values.territory, values.strategic, values.shape, values.follow_up].map(|value| rounded(value, 1));
    let (class, percent) = (values.class.name(), 100.0 * share);
    Suggestion {
        point,
        share,
        reason: format!(
            "{class}; territory {territory:.1}, strategic {strategic:.1}, shape {shape:.1}, follow-up {follow_up:.1}, \
             target: {target}"
        ),
        row: format!(
            "{territory:11.1}{strategic:11.1}{shape:8.1}{follow_up:11.1}  {class:7}{weight:8.2}{total:8.2}{percent:6.0}%"
        ),
        fields: vec![
            ("territory", rounded(values.territory, 2).into()),
            ("strategic", rounded(values.strategic, 2).into()),
            ("shape", rounded(values.shape, 2).into()),
            ("follow_up", rounded(values.follow_up, 2).into()),
            ("class", class.into()),
            ("weight", rounded(weight, 3).into()),
            ("total", rounded(total, 3).into()),
            ("share", rounded(share, 4).into()),
        ],
    }
}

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
