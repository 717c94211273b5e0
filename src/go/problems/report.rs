//! Shows the solution of a problem as a diagram, a row, JSON or SGF.

use std::fmt::Write;

use serde_json::{Value, json};

use super::finding::Aim;
use super::reading::Posed;
use super::solution::{Outcome, Solution, Variation};
use crate::formats::sgf::GameTree;
use crate::go::bulk::InputBoard;
use crate::go::rules::{Grid, Point, color_name, coordinates};
use crate::output::plots::diagram;
use crate::output::tables::{Cell, ColumnType, Schema};
use crate::record::{GameRecord, Step};

const NO_PROBLEM: &str = "no enclosed group was found; name one with --group";

const COLUMNS: [&str; 11] =
    ["case", "file", "game", "to_move", "goal", "group", "result", "moves", "main_line", "unread", "settled"];

pub struct Report<'a> {
    pub posed: &'a Posed,
    pub solution: Option<&'a Solution>,
}

pub fn schema() -> Schema {
    let is_number = |name| ["case", "game"].contains(&name);
    Schema::new(COLUMNS.map(|name| (name, if is_number(name) { ColumnType::Integer } else { ColumnType::Text })))
}

fn describe(variation: &Variation) -> &'static str {
    match (variation.outcome, variation.needs_threat) {
        (Outcome::Ko, false) => "ko, which this side takes first",
        (Outcome::Ko, true) => "ko, for which this side needs the first threat",
        (outcome, _) => outcome.word(),
    }
}

impl Report<'_> {
    fn grid(&self) -> Grid {
        self.posed.board.game.grid()
    }

    fn names(&self, points: impl IntoIterator<Item = Point>) -> Value {
        points.into_iter().map(|point| self.grid().name(point)).collect()
    }

    fn verdict(&self, solution: &Solution) -> String {
        let (problem, stone) = (&solution.problem, self.grid().name(solution.problem.target));
        let task = match problem.aim {
            Aim::Live => format!("live with the group at {stone}"),
            Aim::Kill => format!("kill the group at {stone}"),
            Aim::Capture => format!("capture the string at {stone}"),
        };
        let result = solution.right.first().map_or(solution.outcome.word(), describe);
        let settled = if solution.is_settled { "; no move is needed" } else { "" };
        format!("{} to {task}: {result}{settled}", color_name(problem.mover))
    }

    pub fn to_text(&self) -> String {
        let (board, grid) = (self.posed.board.game.board(), self.grid());
        let caption = self.posed.board.caption();
        let Some(solution) = self.solution else {
            return format!("{}{NO_PROBLEM}\n", diagram::stones(&board, &caption));
        };
        let line = if solution.is_settled { &[] } else { solution.main_line() };
        let mark = |column, row| match line.iter().position(|&point| point == grid.point(column, row)) {
            Some(index) if index < 9 && board.get(column, row).is_none() => format!(" {}", index + 1),
            _ => format!(" {}", diagram::mark(&board, column, row)),
        };
        let mut text = format!("{}{}\n", diagram::frame(grid.size, &caption, mark), self.verdict(solution));
        if !line.is_empty() {
            let _ = writeln!(
                text,
                "First moves: {}\nMain line: {}",
                grid.sequence(solution.moves()),
                grid.sequence(line.iter().copied())
            );
        }
        for variation in solution.wrong.iter().filter(|_| !solution.is_settled) {
            let _ = writeln!(text, "  {}: {}", grid.sequence(variation.line.iter().copied()), describe(variation));
        }
        if !solution.unread.is_empty() {
            let _ = writeln!(text, "Not read out in the time: {}", grid.names(solution.unread.iter().copied()));
        }
        text
    }

    pub fn to_json(&self) -> Value {
        let InputBoard { case, file, in_game, .. } = &self.posed.board;
        let (solution, problem) = (self.solution, self.solution.map(|it| &it.problem));
        let list = |points: fn(&Solution) -> Vec<Point>| self.names(solution.map(points).unwrap_or_default());
        let refutation = |it: &Variation| json!({"move": self.grid().name(it.line[0]), "result": it.outcome.word(), "line": self.names(it.line.clone())});
        json!({
            "case": case,
            "file": &**file,
            "game": in_game.map(|[game, _]| game),
            "to_move": problem.map(|it| color_name(it.mover)),
            "goal": problem.map(|it| it.aim.word()),
            "group": problem.map(|it| self.grid().name(it.target)),
            "result": solution.map_or(Outcome::Unknown, |it| it.outcome).word(),
            "moves": list(|it| it.moves().collect()),
            "main_line": list(|it| it.main_line().to_vec()),
            "unread": list(|it| it.unread.clone()),
            "settled": solution.is_some_and(|it| it.is_settled),
            "region": list(|it| it.problem.region.points().filter(|_| it.problem.aim != Aim::Capture).collect()),
            "refutations": solution.iter().flat_map(|it| &it.wrong).map(refutation).collect::<Value>(),
        })
    }

    /// The first fields of the JSON, with each list as words.
    pub fn cells(&self) -> Vec<Cell<'static>> {
        let json = self.to_json();
        let cell = |name: &str| match &json[name] {
            Value::Array(words) => words.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" ").into(),
            Value::String(text) => text.clone().into(),
            Value::Bool(is_so) => if *is_so { "yes" } else { "no" }.to_owned().into(),
            number => number.as_u64().into(),
        };
        COLUMNS.into_iter().map(cell).collect()
    }

    /// The record with the solution added, and a variation for each right move and each plausible wrong one.
    pub fn to_sgf(&self) -> String {
        let board = &self.posed.board;
        let record = self.posed.record.as_deref().cloned().unwrap_or_else(|| self.bare_record());
        let mut tree = GameTree::of(&record).unwrap_or_else(|_| GameTree::of_main_line(&record));
        let played = board.in_game.map_or(0, |[_, moves]| moves as usize).min(record.move_count());
        tree.add_comment(played, &self.solution.map_or(NO_PROBLEM.into(), |it| self.verdict(it)));
        for solution in self.solution.iter().filter(|it| !it.is_settled) {
            let right = solution.right.iter().map(|it| (it, "Right"));
            for (variation, label) in right.chain(solution.wrong.iter().map(|it| (it, "Wrong"))) {
                let colors = [solution.problem.mover, solution.problem.mover.opposite()].into_iter().cycle();
                let step = |(color, &point)| {
                    coordinates(self.grid(), point).map_or(Step::Pass(color), |at| Step::Move(color, at))
                };
                let steps: Vec<Step> = colors.zip(&variation.line).map(step).collect();
                tree.add_variation(played + 1, &steps, &format!("{label}: {}", describe(variation)));
            }
        }
        tree.to_sgf(&record)
    }

    fn bare_record(&self) -> GameRecord {
        let (position, grid) = (&self.posed.board.game.position, self.grid());
        let set_up = |point| {
            coordinates(grid, point).zip(position.at(point).color()).map(|(at, color)| Step::Setup(Some(color), at, at))
        };
        GameRecord {
            size: grid.size,
            info: Default::default(),
            steps: grid.points().filter_map(set_up).collect(),
            source: None,
            derived: Default::default(),
            flaw: None,
            is_skipped: false,
        }
    }
}
