//! Formats whole batches of boards as CSV or JSON, without a cell for each value.

use super::columns::{Column, Rows, count_columns};
use super::syntax::Syntax;
use super::text_cursor::{NUMBERS, Short, append};
use crate::batch::Run;
use crate::pipeline::{Buffer, BufferPool};

/// The most that the first four columns take.
const MAX_COUNT_BYTES: usize = 96;
/// The most that a value takes that varies within a run.
const MAX_VARYING_BYTES: usize = 20;

pub(super) fn render_rows<'p>(syntax: Syntax, rows: &Rows, columns: &[Column], buffers: &'p BufferPool) -> Buffer<'p> {
    let mut text = buffers.take(0);
    let sides = rows.batch.sides().unwrap_or_default();
    let names = count_columns(sides).into_iter().chain(columns.iter().map(|column| column.name()));
    let keys: Vec<String> = names.enumerate().map(|(index, name)| syntax.key(index, name)).collect();
    let quote = if syntax == Syntax::Csv { "" } else { "\"" };
    let count_keys = [&keys[1], &keys[2]].map(|key| Short::<16>::of(&[key]));
    let leaders = sides.leaders().map(|word| Short::<32>::of(&[&keys[3], quote, word, quote]));
    let (mut template, mut filled) = (Template::default(), Vec::new());
    for (first, run) in rows.runs() {
        template.reset(syntax, columns, &keys[4..], &run);
        let row_bytes = MAX_COUNT_BYTES + template.text.len() + template.gaps.len() * MAX_VARYING_BYTES;
        let mut index = 0;
        append(&mut text, run.len() * row_bytes, |cursor| {
            cursor.numbered(&keys[0], first, run.counts, |cursor, counts| {
                cursor.short(&count_keys[0]);
                cursor.short(&NUMBERS[usize::from(counts.black)]);
                cursor.short(&count_keys[1]);
                cursor.short(&NUMBERS[usize::from(counts.white)]);
                cursor.short(&leaders[counts.leader_index()]);
                cursor.any(if template.gaps.is_empty() {
                    &template.text
                } else {
                    template.fill(syntax, &run, index, &mut filled)
                });
                index += 1;
            });
        });
    }
    text
}

/// The end of each row of a run: the columns after the counts, with gaps for the values that vary.
#[derive(Default)]
struct Template {
    text: Vec<u8>,
    gaps: Vec<(usize, Column)>,
}

impl Template {
    fn reset(&mut self, syntax: Syntax, columns: &[Column], keys: &[String], run: &Run) {
        self.text.clear();
        self.gaps.clear();
        for (&column, key) in columns.iter().zip(keys) {
            self.text.extend_from_slice(key.as_bytes());
            if column.varies(run) {
                self.gaps.push((self.text.len(), column));
            } else {
                syntax.write(&column.value(run, 0), &mut self.text);
            }
        }
        self.text.extend_from_slice(syntax.row_end().as_bytes());
    }

    fn fill<'s>(&self, syntax: Syntax, run: &Run, index: usize, filled: &'s mut Vec<u8>) -> &'s [u8] {
        filled.clear();
        let mut copied = 0;
        for &(at, column) in &self.gaps {
            filled.extend_from_slice(&self.text[copied..at]);
            syntax.write(&column.value(run, index), filled);
            copied = at;
        }
        filled.extend_from_slice(&self.text[copied..]);
        filled
    }
}
