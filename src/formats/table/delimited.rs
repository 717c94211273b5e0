//! Tables as CSV or TSV.

use std::io::{self, Read, Take};

use csv::{ByteRecord, ReaderBuilder};

use super::{BoardValue, FACTS, Row, RowSource, Rows, fact, find_column};
use crate::error::{Error, Result, plural};
use crate::formats::lines::MAX_LINE_BYTES;

/// Titles may stand above the header.
const MAX_TITLE_LINES: usize = 20;

/// Where a table's header is, and how its fields are set apart.
#[derive(Clone, Copy)]
pub(crate) struct Header {
    offset: usize,
    pub lines_before: u64,
    delimiter: u8,
}

fn records<R: Read>(input: R, delimiter: u8) -> csv::Reader<R> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(1 << 16)
        .from_reader(input)
}

impl Header {
    /// Finds a line near the start of `head` that names `column`, above lines with as many fields.
    pub fn find(head: &[u8], column: &str) -> Option<Header> {
        let (mut offset, wanted) = (0, column.to_ascii_lowercase());
        for lines_before in 0..=MAX_TITLE_LINES as u64 {
            let rest = &head[offset..];
            let end = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            if memchr::memmem::find(&rest[..end].to_ascii_lowercase(), wanted.as_bytes()).is_some()
                && let Some(delimiter) = delimiter_of(rest, column)
            {
                return Some(Header { offset, lines_before, delimiter });
            }
            offset += rest.len().min(end + 1 + usize::from(rest[end..].starts_with(b"\r\n")));
        }
        None
    }
}

/// Returns the delimiter under which `text` starts as a table with this column.
fn delimiter_of(text: &[u8], column: &str) -> Option<u8> {
    let fields_under = |delimiter| {
        let mut records = records(text, delimiter).into_byte_records().flatten();
        let header = records.next()?;
        find_column(header.iter(), column)?;
        let rows: Vec<_> = records.take(5).collect();
        // A lone name over shorter lines is the title of a dump.
        let fits = |row: &ByteRecord| row.len() == header.len() && (header.len() > 1 || is_whole_board(&row[0]));
        (rows.is_empty() || rows.iter().any(fits)).then_some((header.len(), delimiter))
    };
    [b'|', b';', b'\t', b',']
        .into_iter()
        .filter_map(fields_under)
        .max_by_key(|&(fields, _)| fields)
        .map(|found| found.1)
}

fn is_whole_board(value: &[u8]) -> bool {
    let signs = memchr::memmem::find_iter(value, b"-1").count();
    value.iter().filter(|byte| !b" \t,;".contains(byte)).count() >= 25 + signs
}

pub(crate) struct Delimited<R> {
    records: csv::Reader<Take<R>>,
    record: ByteRecord,
    lines_before: u64,
    fields: usize,
    board: usize,
    facts: [Option<usize>; FACTS.len()],
}

impl<R: Read> Delimited<R> {
    pub fn new(mut input: R, Header { offset, lines_before, delimiter }: Header, column: &str) -> Result<Self> {
        io::copy(&mut input.by_ref().take(offset as u64), &mut io::sink())?;
        let records = records(input.take(0), delimiter);
        let mut table = Delimited {
            records,
            record: ByteRecord::new(),
            lines_before,
            fields: 0,
            board: 0,
            facts: Default::default(),
        };
        table.read_record()?;
        let place = |name| find_column(table.record.iter(), name);
        (table.fields, table.board, table.facts) = (table.record.len(), place(column).unwrap_or(0), FACTS.map(place));
        Ok(table)
    }

    fn read_record(&mut self) -> Result<bool> {
        let line = self.lines_before + self.records.position().line();
        self.records.get_mut().set_limit(MAX_LINE_BYTES as u64);
        let has_record = self.records.read_byte_record(&mut self.record).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error.into(),
            other => Error::data(format!("{other:?}")),
        })?;
        if self.records.get_ref().limit() == 0 {
            let cause = format!("found a row of over {MAX_LINE_BYTES} bytes; is a quote not closed?");
            return Err(Error::data(cause).at(line, 1));
        }
        Ok(has_record)
    }
}

impl<R: Read + Send> RowSource for Delimited<R> {
    fn read_row(&mut self, rows: &mut Rows) -> Result<bool> {
        let start = self.records.position().byte();
        if !self.read_record()? {
            return Ok(false);
        }
        let record = &self.record;
        if matches!(record.as_slice().trim_ascii(), [] | [0x1A]) {
            return Ok(true);
        }
        let line = self.lines_before + record.position().map_or(0, csv::Position::line);
        // Empty fields may be added at the end, but a lost or extra field would shift the others.
        let is_whole = record.len() >= self.fields && record.iter().skip(self.fields).all(|field| field.is_empty());
        let board = match record.get(self.board) {
            Some(value) if is_whole => rows.store_text(value),
            _ => BoardValue::Flawed(format!(
                "found {}, expected {} as in the header",
                plural(record.len() as u64, "field"),
                self.fields
            )),
        };
        let has_quotes = self.records.position().byte() - start > (record.as_slice().len() + record.len() + 1) as u64;
        let characters = |field: &[u8]| bytecount::num_chars(field) as u64 + 1;
        let column = (is_whole && !has_quotes).then(|| record.iter().take(self.board).map(characters).sum::<u64>() + 1);
        let facts = self.facts.map(|place| fact(record.get(place?)?));
        rows.rows.push(Row { place: Some((line, column)), board, facts });
        Ok(true)
    }
}
