//! A review as one web page that loads nothing. The page's script draws it from JSON, and sets all text as text.

use serde_json::{Value, json};

use super::{PHASES, Report};
use crate::board::{Board, Color};
use crate::formats::sgf::GameTree;
use crate::go::review::headline::summary;
use crate::go::review::mistakes::TurningPoint;
use crate::go::rules::{Point, color_name, coordinates};
use crate::output::plots::page::{BOARD_SCRIPT, changes, embedded, grid};
use crate::record::Field;

impl Report<'_> {
    fn place_of(&self, point: Point) -> Value {
        json!(coordinates(self.grid(), point))
    }

    fn variation(&self, turn: &TurningPoint) -> Value {
        let mut game = turn.game.clone();
        let play = |&point: &Point| {
            let (before, color) = (game.board(), game.to_move);
            game.force(point, color);
            json!({ "color": color_name(color), "at": self.place_of(point), "changes": changes(&before, &game.board()) })
        };
        turn.line.iter().map(play).collect()
    }

    fn page_data(&self, tree: &GameTree) -> Value {
        let (mut data, size, course) = (self.to_json(), self.record.size, &self.review.course);
        let empty = Board::new(size);
        for (number, moment) in course.iter().enumerate() {
            let position = &mut data["positions"][number];
            let before = number.checked_sub(1).map_or(&empty, |last| &course[last].board);
            position["at"] = moment.played.map(|(_, point)| self.place_of(point)).into();
            position["changes"] = changes(before, &moment.board);
            position["ownership"] =
                moment.ownership.iter().map(|step| char::from(b'0' + step)).collect::<String>().into();
            position["standing"] = summary(moment.standing).into();
            position["comment"] = tree.comment(number).into();
        }
        for (index, turn) in self.review.turning_points.iter().enumerate() {
            data["turning_points"][index]["variation"] = self.variation(turn);
        }
        let player = |(color, losses): (Color, [super::PhaseLoss; 3])| {
            let name = self.record.info.text([Field::BlackPlayer, Field::WhitePlayer][color as usize]);
            let losses = losses.map(|loss| json!({ "moves": loss.moves, "points": loss.points }));
            json!({ "color": color_name(color), "name": name, "losses": losses })
        };
        data["players"] = self.losses().into_iter().flatten().map(player).collect();
        data["phases"] = json!(PHASES);
        data["title"] = self.title().into();
        data["place"] = self.place.as_str().into();
        data["grid"] = grid(size);
        data["widest_lead"] = self.widest_lead().into();
        data
    }

    pub fn to_html(&self, tree: &GameTree) -> String {
        format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            data = embedded(&self.page_data(tree)),
            board = BOARD_SCRIPT,
            script = include_str!("page.js")
        )
    }
}
