//! Writes the boards of a conversion as the rows of a table: the output itself, or its index.

use std::io::{BufWriter, IntoInnerError, Write};

use crate::batch::{Collector, Run};
use crate::board::Sides;
use crate::error::Result;
use crate::output::tables::table::{BoardTableWriter, Table};
use crate::output::tables::{Cell, Column, TableFormat};

pub(super) struct TableSink<W: Write + Send> {
    table: Table,
    writer: BoardTableWriter<BufWriter<W>>,
    /// Whether the first column is the row's own number, as in an index.
    numbers_rows: bool,
    needs_planes: bool,
    waiting: Collector,
    written: u64,
}

impl<W: Write + Send> TableSink<W> {
    pub fn new(format: TableFormat, columns: &[Column], numbers_rows: bool, out: W) -> Self {
        let (table, needs_planes) =
            (Table::new(format, columns), columns.iter().any(|column| matches!(column, Column::Board | Column::Hash)));
        let writer = table.writer(BufWriter::with_capacity(64 << 10, out));
        TableSink { table, writer, numbers_rows, needs_planes, waiting: Collector::default(), written: 0 }
    }

    pub fn push(&mut self, run: Run) -> Result<()> {
        self.waiting.push(if self.needs_planes { run } else { Run { planes: &[], ..run } });
        if self.waiting.is_full() { self.flush() } else { Ok(()) }
    }

    /// A table takes either these or runs.
    pub fn push_cells(&mut self, row: &mut [Cell], sides: Sides) -> Result<()> {
        self.written += 1;
        if self.numbers_rows {
            row[0] = self.written.into();
        }
        self.writer.push(row, sides)
    }

    fn flush(&mut self) -> Result<()> {
        self.waiting.take().into_iter().try_for_each(|batch| {
            let renumbered_from = self.numbers_rows.then_some(self.written + 1);
            self.written += batch.len();
            self.writer.write(self.table.render(batch, renumbered_from))
        })
    }

    pub fn finish(mut self) -> Result<W> {
        self.flush()?;
        Ok(self.writer.finish()?.into_inner().map_err(IntoInnerError::into_error)?)
    }
}
