//! The table that traces each board of a conversion to its input.

use crate::batch::{Collector, Run};
use crate::error::Result;
use crate::output::Destination;
use crate::output::tables::columns::Rows;
use crate::output::tables::table::{BoardTableWriter, Table};

pub(super) struct Index<'a> {
    table: &'a Table,
    writer: BoardTableWriter<'a>,
    rows: Collector,
    written: u64,
}

impl<'a> Index<'a> {
    pub fn new(table: &'a Table, file: &'a mut Destination) -> Self {
        Index { table, writer: table.writer(file), rows: Collector::default(), written: 0 }
    }

    pub fn push(&mut self, run: Run) -> Result<()> {
        self.rows.push(Run { planes: &[], ..run });
        if self.rows.is_full() { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> Result<()> {
        self.rows.take().into_iter().try_for_each(|batch| {
            let renumbered_from = Some(self.written + 1);
            self.written += batch.len();
            self.writer.write(self.table.render(Rows { batch, renumbered_from }))
        })
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush()?;
        self.writer.finish()
    }
}
