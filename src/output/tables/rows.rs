//! Rows of a table as text: CSV or JSON.

use std::borrow::Cow;

use super::columns::{Column, Rows, Value, count_columns};
use super::text_cursor::{NUMBERS, Short, append};
use crate::batch::Run;
use crate::board::Sides;
use crate::error::printable;
use crate::pipeline::{Buffer, BufferPool};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    Csv,
    Jsonl,
    /// One array. Each row starts with a comma, which the writer drops from the first.
    Json,
}

/// The most that the first four columns take.
const MAX_COUNT_BYTES: usize = 96;
/// The most that a value takes that varies within a run.
const MAX_VARYING_BYTES: usize = 20;

impl Syntax {
    pub fn header(self, sides: Sides, columns: &[Column]) -> String {
        match self {
            Syntax::Csv => {
                count_columns(sides)
                    .into_iter()
                    .chain(columns.iter().map(|column| column.name()))
                    .collect::<Vec<_>>()
                    .join(",")
                    + "\n"
            }
            Syntax::Json => "[".into(),
            Syntax::Jsonl => String::new(),
        }
    }

    pub fn footer(self) -> &'static str {
        if self == Syntax::Json { "\n]\n" } else { "" }
    }

    pub fn render<'p>(self, rows: &Rows, columns: &[Column], buffers: &'p BufferPool) -> Buffer<'p> {
        let mut text = buffers.take(0);
        let [_, black, white, leader] = count_columns(rows.batch.sides().unwrap_or_default());
        let key = |name: &str| if self == Syntax::Csv { ",".into() } else { format!(",\"{name}\":") };
        let (prefix, quote, end) = match self {
            Syntax::Csv => ("", "", "\n"),
            Syntax::Jsonl => ("{\"case\":", "\"", "}\n"),
            Syntax::Json => (",\n{\"case\":", "\"", "}"),
        };
        let count_keys = [black, white].map(|name| Short::<16>::of(&[&key(name)]));
        let leaders = rows
            .batch
            .sides()
            .unwrap_or_default()
            .leaders()
            .map(|word| Short::<32>::of(&[&key(leader), quote, word, quote]));
        let keys: Vec<String> = columns.iter().map(|column| key(column.name())).collect();
        let (mut fixed, mut holes, mut value) = (Vec::new(), Vec::new(), Vec::new());
        for (first, run) in rows.runs() {
            // What all rows of the run end in, and where the values that vary go into it.
            fixed.clear();
            holes.clear();
            for (column, key) in columns.iter().zip(&keys) {
                fixed.extend_from_slice(key.as_bytes());
                if column.varies(&run) {
                    holes.push((fixed.len(), *column))
                } else {
                    self.write(column.value(&run, 0), &mut fixed)
                }
            }
            fixed.extend_from_slice(end.as_bytes());
            let mut index = 0;
            append(
                &mut text,
                run.len() * (MAX_COUNT_BYTES + fixed.len() + holes.len() * MAX_VARYING_BYTES),
                |cursor| {
                    cursor.numbered(prefix, first, run.counts, |cursor, counts| {
                        cursor.short(&count_keys[0]);
                        cursor.short(&NUMBERS[usize::from(counts.black)]);
                        cursor.short(&count_keys[1]);
                        cursor.short(&NUMBERS[usize::from(counts.white)]);
                        cursor.short(&leaders[counts.leader_index()]);
                        cursor.any(if holes.is_empty() {
                            &fixed
                        } else {
                            self.fill(&fixed, &holes, &run, index, &mut value)
                        });
                        index += 1;
                    });
                },
            );
        }
        text
    }

    fn fill<'s>(
        self,
        fixed: &[u8],
        holes: &[(usize, Column)],
        run: &Run,
        index: usize,
        scratch: &'s mut Vec<u8>,
    ) -> &'s [u8] {
        scratch.clear();
        let mut copied = 0;
        for &(at, column) in holes {
            scratch.extend_from_slice(&fixed[copied..at]);
            self.write(column.value(run, index), scratch);
            copied = at;
        }
        scratch.extend_from_slice(&fixed[copied..]);
        scratch
    }

    pub fn write(self, value: Value, out: &mut Vec<u8>) {
        match (value, self) {
            (Value::Null, Syntax::Csv) => {}
            (Value::Null, _) => out.extend_from_slice(b"null"),
            (Value::Integer(number), _) => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
            (Value::Float(number), _) => out.extend_from_slice(format!("{number:?}").as_bytes()),
            (Value::Real(digits), _) => out.extend_from_slice(digits.as_bytes()),
            (Value::Text(text), Syntax::Csv) => out.extend_from_slice(csv_text(text).as_bytes()),
            // Writing a string to memory cannot fail.
            (Value::Text(text), _) => _ = serde_json::to_writer(out, text),
        }
    }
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
