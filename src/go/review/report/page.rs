//! A review as one web page that loads nothing. The page's script draws it from JSON, and sets all text as text.

use serde_json::{Value, json};

use super::Report;
use crate::board::Board;
use crate::formats::sgf::GameTree;
use crate::go::review::games::player;
use crate::go::review::headline::summary;
use crate::go::review::mistakes::TurningPoint;
use crate::go::review::summary::{PHASES, Performance};
use crate::go::rules::{Point, color_name, coordinates};
use crate::output::plots::page::{BOARD_SCRIPT, changes, embedded, grid};

/// Only the pages of reviews have this.
pub const PAGE_MARK: &str = r#"<meta name="generator" content="stonecount go review">"#;
pub const PAGE_STYLE: &str = include_str!("page.css");

/// Returns what [`Report::to_html`] was given to keep.
pub fn stored_in_page(page: &str) -> Option<Value> {
    let (data, _) = page.split_once(r#"type="application/json">"#)?.1.split_once("</script>")?;
    serde_json::from_str::<Value>(data).ok()?.get_mut("stored").map(Value::take)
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
            position["marks"] = json!(tree.marks(number));
        }
        for (index, turn) in self.review.turning_points.iter().enumerate() {
            data["turning_points"][index]["variation"] = self.variation(turn);
        }
        let side = |side: &Performance| json!({ "color": side.color().name(), "name": player(self.record, side.color()), "losses": side.losses });
        data["players"] = self.review.performances().iter().filter(|it| it.means()[0].is_some()).map(side).collect();
        data["phases"] = json!(PHASES);
        data["title"] = self.title().into();
        data["place"] = self.short_place().into();
        data["grid"] = grid(size);
        data["widest_lead"] = self.widest_lead().into();
        data
    }

    /// The page of a folder keeps something `stored`, and links to the index.
    pub fn to_html(&self, tree: &GameTree, stored: Option<Value>) -> String {
        let mut data = self.page_data(tree);
        data["stored"] = stored.into();
        format!(
            include_str!("page.html"),
            mark = PAGE_MARK,
            style = PAGE_STYLE,
            data = embedded(&data),
            board = BOARD_SCRIPT,
            script = include_str!("page.js")
        )
    }
}
