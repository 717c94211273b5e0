//! A row of text for each board: judge cases, CSV or JSON.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::text_cursor::{Endings, NUMBERS, SLACK, Short, TextCursor};
use crate::batch::{Batch, Run};
use crate::board::Sides;
use crate::error::printable;
use crate::pipeline::{Buffer, BufferPool};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RowFormat {
    Cases,
    Csv,
    Jsonl,
    /// One array. Each row starts with a comma, which the caller drops from the first.
    Json,
}

/// The most that the case, the counts and the leader take in any format.
const MAX_COUNT_FIELDS: usize = 96;

impl RowFormat {
    /// What stands before the first row.
    pub fn header(self, sides: Sides) -> String {
        let [black, white] = sides.names();
        match self {
            RowFormat::Csv => format!("case,{black},{white},leader,file\n"),
            RowFormat::Json => "[".into(),
            RowFormat::Cases | RowFormat::Jsonl => String::new(),
        }
    }

    /// What stands after the last row.
    pub fn footer(self) -> &'static str {
        if self == RowFormat::Json { "\n]\n" } else { "" }
    }

    pub fn render<'p>(self, batch: &Batch, buffers: &'p BufferPool) -> Buffer<'p> {
        let mut text = buffers.take(0);
        for run in batch.runs() {
            match self {
                RowFormat::Cases => cases(&run, &mut text),
                _ => self.table_rows(&run, &mut text),
            }
        }
        text
    }

    fn table_rows(self, run: &Run, text: &mut Buffer) {
        let ([black, white], leaders) = (run.origin.sides.names(), run.origin.sides.leaders());
        let (before_counts, leaders, tail): ([Short<16>; 2], [Short<32>; 3], String) = if self == RowFormat::Csv {
            let tail = format!(",{}\n", csv_text(&run.origin.file));
            ([Short::of(&[","]); 2], leaders.map(|leader| Short::of(&[",", leader])), tail)
        } else {
            let end = if self == RowFormat::Json { "" } else { "\n" };
            let tail = format!(",\"file\":{}}}{end}", serde_json::Value::from(&*run.origin.file));
            let keys = [black, white].map(|name| Short::of(&[",\"", name, "\":"]));
            (keys, leaders.map(|leader| Short::of(&[",\"leader\":\"", leader, "\""])), tail)
        };
        let prefix = match self {
            RowFormat::Jsonl => "{\"case\":",
            RowFormat::Json => ",\n{\"case\":",
            RowFormat::Cases | RowFormat::Csv => "",
        };
        append(text, run.counts.len() * (MAX_COUNT_FIELDS + tail.len()), |cursor| {
            cursor.numbered(prefix, run.first_case, run.counts, |cursor, counts| {
                cursor.short(&before_counts[0]);
                cursor.short(&NUMBERS[usize::from(counts.black)]);
                cursor.short(&before_counts[1]);
                cursor.short(&NUMBERS[usize::from(counts.white)]);
                cursor.short(&leaders[counts.leader_index()]);
                cursor.any(tail.as_bytes());
            });
        });
    }
}

fn cases(run: &Run, text: &mut Buffer) {
    static ENDINGS: [OnceLock<Endings>; 2] = [const { OnceLock::new() }; 2];
    let endings = ENDINGS[run.origin.sides as usize].get_or_init(|| {
        let lines = run.origin.sides.leaders().map(|leader| format!(":\n{leader}\n"));
        Endings::new(lines.each_ref().map(String::as_str))
    });
    append(text, run.counts.len() * 40, |cursor| {
        cursor.numbered_choices("Case #", run.first_case, run.counts, endings, |counts| counts.leader_index());
    });
}

/// Lets `write` add at most `most` bytes to `text`.
#[inline(always)]
fn append(text: &mut Buffer, most: usize, write: impl FnOnce(&mut TextCursor)) {
    let start = text.len();
    text.resize(start + most + SLACK);
    let mut cursor = TextCursor::new(text, start);
    write(&mut cursor);
    let end = cursor.at;
    text.resize(end);
}

/// A CSV field that a spreadsheet or a terminal shows as text.
pub(crate) fn csv_text(text: &str) -> Cow<'_, str> {
    let mut field = printable(text);
    if field.trim_start().starts_with(['=', '+', '-', '@']) {
        field = format!("'{field}").into();
    }
    if field.contains([',', '"', ';']) {
        field = format!("\"{}\"", field.replace('"', "\"\"")).into();
    }
    field
}
