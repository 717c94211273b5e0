//! What the web pages share: the script that draws a board, and the JSON that it draws from.

use serde_json::{Value, json};

use super::diagram::is_star_point;
use crate::board::{Board, Color, Size, column_label};

pub const BOARD_SCRIPT: &str = include_str!("board.js");

/// The letters of the columns, the number of rows, and the star points.
pub fn grid(size: Size) -> Value {
    let places = (0..size.points()).map(|point| [point % size.width(), point / size.width()]);
    let stars: Value = places.filter(|&[column, row]| is_star_point(size, column, row)).collect();
    json!({ "columns": (0..size.width()).map(column_label).collect::<Vec<_>>(), "rows": size.height(), "stars": stars })
}

/// The column, row and new stone of each point that differs.
pub fn changes(before: &Board, after: &Board) -> Value {
    let size = after.size();
    let places = (0..size.points()).map(|point| (point % size.width(), point / size.width()));
    let changed = places.filter(|&(column, row)| before.get(column, row) != after.get(column, row));
    changed.map(|(column, row)| json!([column, row, after.get(column, row).map(Color::name)])).collect()
}

/// JSON for an element of a page. Without `<`, no text can end that element.
pub fn embedded(data: &Value) -> String {
    data.to_string().replace('<', "\\u003c")
}
