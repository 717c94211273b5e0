//! Starts the reader for a table. One task after another reads its rows, and any thread makes boards of them.

use std::io::BufReader;
use std::sync::Arc;

use super::detect::Format;
use super::location::Location;
use super::sources::Opened;
use super::text_kind::TextTable;
use crate::error::Result;
use crate::formats::table::delimited::Delimited;
use crate::formats::table::json_lines::JsonLines;
use crate::formats::table::{BATCH_BYTES, RowReader, RowSource, Rows, TableSyntax};
use crate::pipeline::{Output, Task};

/// A batch of rows, with the spare room of its lists.
const BATCH_WEIGHT: usize = 2 * BATCH_BYTES;

pub(super) fn read_text<'a>(
    location: &Location<'a>,
    table: TextTable,
    input: Opened<'a>,
    out: &mut Output<'a>,
) -> Result<()> {
    let (column, stream) = (location.context.settings.board_column(), input.into_stream());
    match table {
        TextTable::Delimited(header) => {
            start(location, TableSyntax::Delimited, Box::new(Delimited::new(stream, header, column)?), out)
        }
        TextTable::JsonLines => {
            let lines = JsonLines::new(BufReader::with_capacity(1 << 16, stream), column);
            start(location, TableSyntax::JsonLines, Box::new(lines), out)
        }
    }
}

#[cfg(feature = "parquet")]
pub(super) fn read_binary<'a>(
    location: &Location<'a>,
    syntax: TableSyntax,
    input: Opened<'a>,
    out: &mut Output<'a>,
) -> Result<()> {
    use crate::error::{Error, message, setting};
    use crate::formats::table::ARROW_FILE_MAGIC;
    use crate::formats::table::arrow::ArrowTable;

    let column = location.context.settings.board_column();
    let is_arrow_file = input.head.starts_with(ARROW_FILE_MAGIC);
    let file = |input: Opened<'a>| input.rewind().into_region(location.context).map(|region| region.detach());
    let table = match syntax {
        TableSyntax::Parquet => ArrowTable::parquet(file(input)?, column)?,
        _ if is_arrow_file => ArrowTable::file(file(input)?, column)?,
        _ => ArrowTable::stream(input.into_stream(), column)?,
    };
    if table.has_column() {
        return start(location, syntax, Box::new(table), out);
    } else if location.is_member() {
        location.skip();
        return Ok(());
    }
    const MAX_LISTED: usize = 20;
    let names = table.names[..table.names.len().min(MAX_LISTED)].join(", ");
    let cause = format!("there is no column '{column}'; it has {names}; name that of the boards with ");
    Err(Error::usage(message![cause, setting("column")]))
}

fn start<'a>(
    location: &Location<'a>,
    syntax: TableSyntax,
    mut source: Box<dyn RowSource + 'a>,
    out: &mut Output<'a>,
) -> Result<()> {
    let (rows, end) = Rows::read(&mut *source);
    if location.is_member() && !rows.resemble_boards() {
        return end.unwrap_or(Ok(())).map(|()| location.skip());
    }
    location.note(Format::Table(syntax));
    let reader = RowReader::new(&location.context.settings, location.name.clone(), source.sides(), &rows)?.into();
    Table { location: location.clone(), source, reader, rows_before: 0 }.schedule(rows, end, out);
    Ok(())
}

struct Table<'a> {
    location: Location<'a>,
    source: Box<dyn RowSource + 'a>,
    reader: Arc<RowReader<'a>>,
    rows_before: u64,
}

impl<'a> Table<'a> {
    /// Schedules a task for `rows`, and one for the rest of the table unless it has ended.
    fn schedule(mut self, rows: Rows, end: Option<Result<()>>, out: &mut Output<'a>) {
        let (reader, before) = (self.reader.clone(), self.rows_before);
        self.rows_before += rows.len() as u64;
        out.then(Task::new(BATCH_WEIGHT, move |out| reader.read(&rows, before, out)));
        match end {
            Some(Ok(())) => {}
            Some(Err(error)) => self.location.fail(error, out),
            None => {
                let read_on = move |out: &mut Output<'a>| {
                    let (rows, end) = Rows::read(&mut *self.source);
                    self.schedule(rows, end, out)
                };
                out.then(Task::new(BATCH_WEIGHT, read_on).critical());
            }
        }
    }
}
