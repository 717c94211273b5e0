//! Tables as one JSON object a line.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::BufRead;

use serde_json::value::RawValue;

use super::{BoardValue, FACTS, Row, RowSource, Rows, fact, find_column};
use crate::error::{Result, excerpt};
use crate::formats::lines::Lines;

type Object<'a> = BTreeMap<String, &'a RawValue>;

fn value<'a>(object: &Object<'a>, key: &str) -> Option<&'a str> {
    object.values().nth(find_column(object.keys(), key)?).map(|value| value.get())
}

/// Returns a string without its quotes and escapes, and any other value as it is written.
fn unquoted(value: &str) -> Cow<'_, str> {
    match serde_json::from_str::<&str>(value) {
        Ok(plain) => plain.into(),
        Err(_) => serde_json::from_str::<String>(value).map_or(value.into(), Cow::Owned),
    }
}

/// Whether `head` starts with an object, and one of its first lines is an object with this key.
pub(crate) fn starts_table(head: &[u8], column: &str) -> bool {
    let head = head.trim_ascii_start();
    let has_key = |line| serde_json::from_slice(line).is_ok_and(|object| value(&object, column).is_some());
    head.starts_with(b"{") && head.split(|byte| matches!(byte, b'\n' | b'\r')).take(10).any(has_key)
}

pub(crate) struct JsonLines<'a, R> {
    lines: Lines<R>,
    column: &'a str,
}

impl<'a, R: BufRead> JsonLines<'a, R> {
    pub fn new(input: R, column: &'a str) -> Self {
        JsonLines { lines: Lines::new(input), column }
    }
}

impl<R: BufRead + Send> RowSource for JsonLines<'_, R> {
    fn read_row(&mut self, rows: &mut Rows) -> Result<bool> {
        if !self.lines.advance()? {
            return Ok(false);
        }
        let (line, indent) = self.lines.content();
        if line.is_empty() {
            return Ok(true);
        }
        let (mut offset, mut facts) = (0, Default::default());
        let board = match serde_json::from_slice::<Object>(line) {
            Err(error) => {
                offset = error.column().saturating_sub(1).min(line.len());
                let cause = error.to_string();
                BoardValue::Flawed(format!(
                    "found no JSON object: {}",
                    cause.split(" at line").next().unwrap_or_default()
                ))
            }
            Ok(object) => {
                facts = FACTS.map(|key| fact(unquoted(value(&object, key)?).as_bytes()));
                match value(&object, self.column) {
                    Some(board) if board.starts_with(['"', '[']) => {
                        offset = board.as_ptr().addr() - line.as_ptr().addr() + usize::from(board.starts_with('"'));
                        rows.store_text(unquoted(board).as_bytes())
                    }
                    found => BoardValue::Flawed(format!(
                        "found {} under {}, expected a string or a list",
                        found.map_or("nothing".into(), |found| excerpt(found.as_bytes())),
                        self.column
                    )),
                }
            }
        };
        let place = Some((self.lines.number, Some(self.lines.column(indent + offset))));
        rows.rows.push(Row { place, board, facts });
        Ok(true)
    }
}
