//! A review as one web page that loads nothing. The page's script draws it from JSON, and sets all text as text.

use serde_json::{Value, json};

use super::{PHASES, Report};
use crate::board::column_label;
use crate::board::{Board, Color};
use crate::formats::sgf::GameTree;
use crate::go::review::headline::summary;
use crate::go::review::mistakes::TurningPoint;
use crate::go::rules::{Point, color_name, coordinates};
use crate::output::plots::diagram::is_star_point;
use crate::record::Field;

/// The column, row and new stone of each point that differs.
fn changes(before: &Board, after: &Board) -> Value {
    let size = after.size();
    let places = (0..size.points()).map(|point| (point % size.width(), point / size.width()));
    let changed = places.filter(|&(column, row)| before.get(column, row) != after.get(column, row));
    changed.map(|(column, row)| json!([column, row, after.get(column, row).map(color_name)])).collect()
}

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
        let places = (0..size.points()).map(|point| [point % size.width(), point / size.width()]);
        data["players"] = self.losses().into_iter().flatten().map(player).collect();
        data["phases"] = json!(PHASES);
        data["title"] = self.title().into();
        data["place"] = self.place.as_str().into();
        data["columns"] = (0..size.width()).map(|column| column_label(column).to_string()).collect();
        data["rows"] = size.height().into();
        data["stars"] = places.filter(|&[column, row]| is_star_point(size, column, row)).collect();
        data["widest_lead"] = self.widest_lead().into();
        data
    }

    pub fn to_html(&self, tree: &GameTree) -> String {
        // Without `<`, no text can end the element that holds the data.
        let data = self.page_data(tree).to_string().replace('<', "\\u003c");
        format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            data = data,
            script = include_str!("page.js")
        )
    }
}
