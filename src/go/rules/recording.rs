//! Turns a game into SGF, by way of a record's steps and information.

use super::game::Game;
use super::grid::Grid;
use super::point::Point;
use crate::board::Color;
use crate::formats::sgf::SgfWriter;
use crate::record::{Coordinates, Field, GameInfo, Step};

/// Returns the coordinates of a move's stone, or `None` for a pass.
pub fn coordinates(grid: Grid, point: Point) -> Option<Coordinates> {
    point.placed().map(|point| grid.place(point)).map(|(column, row)| [column as u8, row as u8])
}

impl Game {
    /// Writes the game's komi, rules and handicap into `info`.
    fn describe_terms(&self, info: &mut GameInfo) {
        // The detour through text keeps a komi such as 6.1 from gaining digits.
        info.komi = self.komi.to_string().parse().ok();
        if info.rules() != Some(self.rules) {
            info.set_text(Field::Rules, &self.rules.to_string());
        }
        info.handicap = Some(self.handicap() as u32).filter(|&stones| stones > 0).or(info.handicap);
    }

    /// Writes the last setup and the moves since, with the `fields` such as players and result.
    /// The writer is left at the last node, which may still get a comment.
    pub(crate) fn to_sgf(&self, fields: &[(Field, &str)]) -> SgfWriter {
        let (grid, mut info) = (self.grid(), GameInfo::default());
        fields.iter().for_each(|&(field, text)| info.set_text(field, text));
        self.describe_terms(&mut info);
        let set_up = |point| {
            let place = coordinates(grid, point)?;
            Some(Step::Setup(Some(self.start.at(point).color()?), place, place))
        };
        let turn = (self.moves.is_empty() && self.to_move == Color::White).then_some(Step::Turn(Color::White));
        let play = |&(color, point)| coordinates(grid, point).map_or(Step::Pass(color), |it| Step::Move(color, it));
        let steps: Vec<_> = grid.points().filter_map(set_up).chain(turn).chain(self.moves.iter().map(play)).collect();
        let mut sgf = SgfWriter::new(grid.size, &info);
        sgf.steps(&steps);
        sgf
    }
}
