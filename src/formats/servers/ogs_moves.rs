//! The three notations in which OGS writes `moves`: lists, objects, and one string of letters.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::board::Color;
use crate::error::excerpt;
use crate::record::coordinate;

/// A pass is at -1, -1.
#[derive(Clone, Copy, Deserialize)]
#[serde(from = "Written")]
pub(super) struct Move {
    pub column: i32,
    pub row: i32,
    /// What is put on the point, if that is edited and not played on.
    pub edit: Option<Option<Color>>,
}

/// A list has the fields in this order.
#[derive(Deserialize)]
struct Written {
    x: i32,
    y: i32,
    #[serde(default, rename = "timedelta")]
    _time: IgnoredAny,
    #[serde(default)]
    color: Option<u32>,
    #[serde(default)]
    details: Option<Box<RawValue>>,
    #[serde(default)]
    edited: Option<bool>,
}

#[derive(Deserialize)]
struct Details {
    edited: bool,
}

fn stone(color: u32) -> Option<Color> {
    (color > 0).then_some(if color == 1 { Color::Black } else { Color::White })
}

impl From<Written> for Move {
    fn from(written: Written) -> Move {
        let details = written.details.and_then(|details| serde_json::from_str::<Details>(details.get()).ok());
        let is_edit = written.edited.or(details.map(|details| details.edited)) == Some(true);
        Move { column: written.x, row: written.y, edit: is_edit.then(|| written.color.and_then(stone)) }
    }
}

/// Reads the JSON value of `moves`. The error is the cause.
pub(super) fn parse(json: &str) -> Result<Vec<Move>, String> {
    let Some(letters) = json.strip_prefix('"').and_then(|text| text.strip_suffix('"')) else {
        return serde_json::from_str(json).map_err(|error| error.to_string());
    };
    let (mut rest, mut moves) = (letters.as_bytes(), Vec::new());
    while !rest.is_empty() {
        let (edit, point) = match rest {
            [b'!', color @ b'0'..=b'2', point @ ..] => (Some(stone((color - b'0').into())), point),
            point => (None, point),
        };
        let axis = |letter: u8| if letter == b'.' { Some(-1) } else { coordinate(letter).map(i32::from) };
        let Some([Some(column), Some(row)]) = point.first_chunk().map(|letters| letters.map(axis)) else {
            return Err(format!("found {}, expected two letters a move", excerpt(rest)));
        };
        moves.push(Move { column, row, edit });
        rest = &point[2..];
    }
    Ok(moves)
}
