//! Formats whole batches of boards as CSV or JSON, with a cell only for the values that vary within a run.

use super::columns::Column;
use super::syntax::Syntax;
use super::text_cursor::{NUMBERS, Short, append};
use super::values::{Rows, RunValues};
use crate::pipeline::{Buffer, BufferPool};

/// The columns that have a faster way where they come first, and the most that they take.
const COUNTS: [Column; 4] = [Column::Case, Column::Black, Column::White, Column::Leader];
const MAX_COUNT_BYTES: usize = 96;
/// The most that a value takes that varies within a run, besides the points of a board.
const MAX_VARYING_BYTES: usize = 20;

pub(super) fn render_rows<'p>(syntax: Syntax, rows: &Rows, columns: &[Column], buffers: &'p BufferPool) -> Buffer<'p> {
    let (mut text, sides) = (buffers.take(0), rows.batch.sides().unwrap_or_default());
    let keys: Vec<_> =
        columns.iter().enumerate().map(|(index, column)| syntax.key(index, column.name_for(sides))).collect();
    let (mut template, mut filled) = (Template::default(), Vec::new());
    let Some(columns) = columns.strip_prefix(&COUNTS) else {
        for (_, values) in rows.runs() {
            template.reset(syntax, columns, &keys, &values);
            append(&mut text, values.run.len() * template.most_bytes, |cursor| {
                for index in 0..values.run.len() {
                    template.fill(syntax, &values, index, &mut filled);
                    filled.truncate(filled.len() - syntax.row_end().len());
                    syntax.end_row(&mut filled);
                    cursor.any(&filled);
                }
            });
        }
        return text;
    };
    let quote = if syntax == Syntax::Csv { "" } else { "\"" };
    let count_keys = [&keys[1], &keys[2]].map(|key| Short::<16>::of(&[key]));
    let leaders = sides.leaders().map(|word| Short::<32>::of(&[&keys[3], quote, word, quote]));
    for (first, values) in rows.runs() {
        template.reset(syntax, columns, &keys[COUNTS.len()..], &values);
        let mut index = 0;
        append(&mut text, values.run.len() * (MAX_COUNT_BYTES + template.most_bytes), |cursor| {
            cursor.numbered(&keys[0], first, values.run.counts, |cursor, counts| {
                cursor.short(&count_keys[0]);
                cursor.short(&NUMBERS[usize::from(counts.black)]);
                cursor.short(&count_keys[1]);
                cursor.short(&NUMBERS[usize::from(counts.white)]);
                cursor.short(&leaders[counts.leader_index()]);
                cursor.any(if template.gaps.is_empty() {
                    &template.text
                } else {
                    template.fill(syntax, &values, index, &mut filled)
                });
                index += 1;
            });
        });
    }
    text
}

/// Some columns of each row of a run, up to the row's end, with gaps for the values that vary.
#[derive(Default)]
struct Template {
    text: Vec<u8>,
    gaps: Vec<(usize, Column)>,
    /// The most that it takes when it is filled.
    most_bytes: usize,
}

impl Template {
    fn reset(&mut self, syntax: Syntax, columns: &[Column], keys: &[String], values: &RunValues) {
        self.text.clear();
        self.gaps.clear();
        for (&column, key) in columns.iter().zip(keys) {
            self.text.extend_from_slice(key.as_bytes());
            if column.varies(&values.run) {
                self.gaps.push((self.text.len(), column));
            } else {
                syntax.write(&values.get(column, 0), &mut self.text);
            }
        }
        self.text.extend_from_slice(syntax.row_end().as_bytes());
        let points = if columns.contains(&Column::Board) { values.run.origin.size.points() } else { 0 };
        self.most_bytes = self.text.len() + self.gaps.len().max(1) * MAX_VARYING_BYTES + points;
    }

    #[inline]
    fn fill<'s>(&self, syntax: Syntax, values: &RunValues, index: usize, filled: &'s mut Vec<u8>) -> &'s [u8] {
        filled.clear();
        let mut copied = 0;
        for &(at, column) in &self.gaps {
            filled.extend_from_slice(&self.text[copied..at]);
            syntax.write(&values.get(column, index), filled);
            copied = at;
        }
        filled.extend_from_slice(&self.text[copied..]);
        filled
    }
}
