//! A result for each board, in any format: rendered on any thread, then written in order.

use std::io::Write;

use super::board_text::render_rows;
use super::cases::render_cases;
use super::cell::Cell;
use super::columns::Column;
use super::format::TableFormat;
use super::syntax::Syntax;
use super::values::Rows;
use super::writer::TableWriter;
use crate::batch::Batch;
use crate::board::Sides;
use crate::error::Result;
use crate::pipeline::{Buffer, BufferPool, Piece};

pub(crate) struct Table {
    format: TableFormat,
    columns: Vec<Column>,
    buffers: BufferPool,
}

pub(crate) enum Rendered<'a> {
    /// The text, and the sides of its boards if it has any.
    Text(Buffer<'a>, Option<Sides>),
    /// Parquet and Arrow are encoded in order, because their pages must not depend on the batches.
    Rows(Rows),
}

impl Piece for Rendered<'_> {
    fn heap_bytes(&self) -> usize {
        match self {
            Rendered::Text(text, _) => text.heap_bytes(),
            Rendered::Rows(rows) => rows.heap_bytes(),
        }
    }
}

impl Table {
    pub fn new(format: TableFormat, columns: &[Column]) -> Table {
        Table { format, columns: columns.into(), buffers: BufferPool::default() }
    }

    /// An index numbers its rows anew, from `renumbered_from` on.
    pub fn render(&self, batch: Batch, renumbered_from: Option<u64>) -> Rendered<'_> {
        let sides = batch.sides();
        if self.format == TableFormat::Cases {
            return Rendered::Text(render_cases(&batch, &self.buffers), sides);
        }
        let rows = Rows::new(batch, &self.columns, renumbered_from);
        match Syntax::of(self.format) {
            Some(syntax) => Rendered::Text(render_rows(syntax, &rows, &self.columns, &self.buffers), sides),
            None => Rendered::Rows(rows),
        }
    }

    pub fn writer<W>(&self, out: W) -> BoardTableWriter<W>
    where
        W: Write + Send,
    {
        BoardTableWriter { format: self.format, columns: self.columns.clone(), out: Some(out), writer: None }
    }
}

/// Writes what a [`Table`] has rendered. The columns are named after the sides, so the header waits for the first board.
pub(crate) struct BoardTableWriter<W: Write + Send> {
    format: TableFormat,
    columns: Vec<Column>,
    /// Moves into the writer with the first board, unless the format is the judge's.
    out: Option<W>,
    writer: Option<TableWriter<W>>,
}

impl<W: Write + Send> BoardTableWriter<W> {
    fn begin(&mut self, sides: Sides) -> Result<()> {
        if let Some(out) = self.out.take_if(|_| self.format != TableFormat::Cases) {
            self.writer = Some(TableWriter::of_boards(self.format, &self.columns, sides, out)?);
        }
        Ok(())
    }

    pub fn write(&mut self, rendered: Rendered) -> Result<()> {
        let sides = match &rendered {
            Rendered::Text(text, sides) => sides.filter(|_| !text.is_empty()),
            Rendered::Rows(rows) => rows.batch.sides(),
        };
        let Some(sides) = sides else { return Ok(()) };
        self.begin(sides)?;
        match (&mut self.writer, &mut self.out, rendered) {
            (Some(writer), _, Rendered::Text(text, _)) => writer.push_formatted(&text),
            (Some(writer), _, Rendered::Rows(rows)) => writer.push_rows(&self.columns, &rows),
            (_, Some(out), Rendered::Text(text, _)) => Ok(out.write_all(&text)?),
            _ => unreachable!("the rows were rendered by another table"),
        }
    }

    /// Adds one row, of a board with these sides.
    pub fn push(&mut self, row: &[Cell], sides: Sides) -> Result<()> {
        self.begin(sides)?;
        self.writer.iter_mut().try_for_each(|writer| writer.push(row))
    }

    pub fn finish(mut self) -> Result<W> {
        self.begin(Sides::Colors)?;
        self.writer.map_or_else(|| Ok(self.out.expect("the judge's cases keep their output")), TableWriter::finish)
    }
}
