//! Writes game records.

use std::fmt::Write;

use crate::board::Color;
use crate::error::printable;
use crate::go::rules::{Game, Grid, PASS, Point, color_name};
use crate::record::{Step, letters};

pub struct Sgf {
    grid: Grid,
    text: String,
}

impl Sgf {
    pub fn new(grid: Grid) -> Sgf {
        let (width, height) = (grid.size.width(), grid.size.height());
        let size = if width == height { width.to_string() } else { format!("{width}:{height}") };
        Sgf { grid, text: format!("(;GM[1]FF[4]CA[UTF-8]AP[stonecount:{}]SZ[{size}]", env!("CARGO_PKG_VERSION")) }
    }

    pub fn of_game(game: &Game, [black, white]: [&str; 2], result: Option<&str>) -> Sgf {
        let mut sgf = Sgf::new(game.grid());
        sgf.property("PB", black);
        sgf.property("PW", white);
        result.into_iter().for_each(|result| sgf.property("RE", result));
        sgf.terms(game);
        for (name, color) in [("AB", Color::Black), ("AW", Color::White)] {
            sgf.points(name, &game.grid().points().filter(|&point| game.start.at(point) == color).collect::<Vec<_>>());
        }
        game.moves.iter().for_each(|&(color, point)| sgf.play(color, point));
        sgf
    }

    /// Adds the komi, the rules, and the number of handicap stones that were set up.
    pub fn terms(&mut self, game: &Game) {
        self.property("KM", &game.komi.to_string());
        self.property("RU", &game.rules.to_string());
        let stones = game.start.to_board().counts();
        if stones.black > 1 && stones.white == 0 {
            self.property("HA", &stones.black.to_string());
        }
    }

    /// Adds text to the present node.
    pub fn property(&mut self, name: &str, value: &str) {
        let lines: Vec<_> = value.lines().map(printable).collect();
        let _ = write!(self.text, "{name}[{}]", lines.join("\n").replace('\\', "\\\\").replace(']', "\\]"));
    }

    fn place(&self, point: Point) -> String {
        let place = (point != PASS).then(|| self.grid.place(point));
        place.map(|(column, row)| letters([column as u8, row as u8])).unwrap_or_default()
    }

    /// Adds a list of points to the present node.
    pub fn points(&mut self, name: &str, points: &[Point]) {
        if !points.is_empty() {
            self.text += &format!(
                "{name}{}",
                points.iter().map(|&point| format!("[{}]", self.place(point))).collect::<String>()
            );
        }
    }

    pub fn play(&mut self, color: Color, point: Point) {
        self.text += &format!("\n;{}[{}]", &color_name(color)[..1], self.place(point));
    }

    /// Adds the stones and the turn that `steps` set up: to the root if no move has come yet, else as a node.
    pub fn set_up(&mut self, steps: &[Step], is_root: bool) {
        let (mut stones, mut turn) = (std::collections::BTreeMap::new(), None);
        for &step in steps {
            let Step::Setup(stone, [left, top], [right, bottom]) = step else {
                turn = step.mover();
                continue;
            };
            let places = (top..=bottom).flat_map(|row| (left..=right).map(move |column| (column, row)));
            stones.extend(places.map(|(column, row)| (self.grid.point(column.into(), row.into()), stone)));
        }
        self.text += if is_root || steps.is_empty() { "" } else { "\n;" };
        for (name, wanted) in [("AB", Some(Color::Black)), ("AW", Some(Color::White)), ("AE", None)] {
            self.points(
                name,
                &stones.iter().filter(|(_, stone)| **stone == wanted).map(|(&point, _)| point).collect::<Vec<_>>(),
            );
        }
        turn.into_iter().for_each(|color| self.property("PL", &color_name(color)[..1]));
    }

    pub fn finish(self) -> String {
        self.text + ")\n"
    }
}
