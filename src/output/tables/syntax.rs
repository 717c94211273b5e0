//! How CSV and JSON write a table's header, rows and cells.

use std::borrow::Cow;

use super::cell::Cell;
use super::format::TableFormat;
use crate::board::planes::CellBytes;
use crate::error::{printable, printable_json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    Csv,
    Jsonl,
    /// One array. Each row starts with a comma, which the writer drops from the first.
    Json,
}

impl Syntax {
    /// Returns `None` for the formats that are neither CSV nor JSON.
    pub fn of(format: TableFormat) -> Option<Syntax> {
        match format {
            TableFormat::Csv => Some(Syntax::Csv),
            TableFormat::Jsonl => Some(Syntax::Jsonl),
            TableFormat::Json => Some(Syntax::Json),
            _ => None,
        }
    }

    pub fn header(self, names: &[&str]) -> String {
        match self {
            Syntax::Csv => names.join(",") + "\n",
            Syntax::Json => "[".into(),
            Syntax::Jsonl => String::new(),
        }
    }

    pub fn footer(self) -> &'static str {
        if self == Syntax::Json { "\n]\n" } else { "" }
    }

    /// What stands before the cell of the column at `index`. For the first, that includes the start of the row.
    pub fn key(self, index: usize, name: &str) -> String {
        match (self, index) {
            (Syntax::Csv, 0) => String::new(),
            (Syntax::Csv, _) => ",".into(),
            (Syntax::Jsonl, 0) => format!("{{\"{name}\":"),
            (Syntax::Json, 0) => format!(",\n{{\"{name}\":"),
            _ => format!(",\"{name}\":"),
        }
    }

    /// Ends the row that `row` holds. Readers would pass over an empty line, so a lone null is quoted.
    pub fn end_row(self, row: &mut Vec<u8>) {
        row.extend_from_slice(if row.is_empty() { b"\"\"\n" } else { self.row_end().as_bytes() });
    }

    pub fn row_end(self) -> &'static str {
        match self {
            Syntax::Csv => "\n",
            Syntax::Jsonl => "}\n",
            Syntax::Json => "}",
        }
    }

    pub fn write(self, cell: &Cell, out: &mut Vec<u8>) {
        match (cell, self) {
            (Cell::Integer(number), _) => out.extend_from_slice(itoa::Buffer::new().format(*number).as_bytes()),
            (Cell::Real(number), _) if number.is_finite() => out.extend_from_slice(format!("{number:?}").as_bytes()),
            (Cell::Null | Cell::Real(_), Syntax::Csv) => {}
            (Cell::Null | Cell::Real(_), _) => out.extend_from_slice(b"null"),
            (Cell::Board(board), _) => {
                let quote = (self != Syntax::Csv).then_some(b'"');
                out.extend(quote);
                board.append_cells(CellBytes::new(*b"XO."), out);
                out.extend(quote);
            }
            (Cell::Reals(numbers), _) => {
                let quote = (self == Syntax::Csv).then_some(b'"');
                out.extend(quote);
                _ = serde_json::to_writer(&mut *out, numbers);
                out.extend(quote);
            }
            (Cell::Date(date), _) => self.write(&date.to_string().into(), out),
            (Cell::Text(text), Syntax::Csv) if is_plain(text) => out.extend_from_slice(text.as_bytes()),
            (Cell::Text(text), Syntax::Csv) => out.extend_from_slice(csv_text(text).as_bytes()),
            // Writing a string to memory cannot fail.
            (Cell::Text(text), _) if text.bytes().all(|byte| byte < 0x7F) => _ = serde_json::to_writer(out, text),
            (Cell::Text(text), _) => out.extend_from_slice(printable_json(serde_json::json!(text)).as_bytes()),
        }
    }
}

/// Whether text is a CSV field as it is. Most is, and this is far quicker to find than what to change.
#[inline]
fn is_plain(text: &str) -> bool {
    let is_harmless = |byte: u8| (b' '..0x7F).contains(&byte) & (byte != b',') & (byte != b'"') & (byte != b';');
    text.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '/')
        && text.bytes().fold(true, |all, byte| all & is_harmless(byte))
}

/// A CSV field that a spreadsheet or a terminal shows as text.
fn csv_text(text: &str) -> Cow<'_, str> {
    let mut field = printable(text);
    if field.trim_start().starts_with(['=', '+', '-', '@']) {
        field = format!("'{field}").into();
    }
    if field.contains([',', '"', ';']) {
        field = format!("\"{}\"", field.replace('"', "\"\"")).into();
    }
    field
}
