//! A result for each board, in any format: rendered on any thread, then written in order.

use std::io::Write;

use super::board_text::render_rows;
use super::cases::render_cases;
use super::columns::{Column, Rows, count_columns};
use super::format::TableFormat;
#[cfg(feature = "parquet")]
use super::parquet::{self, ParquetWriter};
use super::syntax::Syntax;
use super::writer::TextWriter;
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
    /// Parquet is encoded in order, because its pages must not depend on the batches.
    #[cfg(feature = "parquet")]
    Rows(Rows),
}

impl Piece for Rendered<'_> {
    fn heap_bytes(&self) -> usize {
        match self {
            Rendered::Text(text, _) => text.heap_bytes(),
            #[cfg(feature = "parquet")]
            Rendered::Rows(rows) => rows.batch.heap_bytes(),
        }
    }
}

impl Table {
    pub fn new(format: TableFormat, columns: Vec<Column>) -> Table {
        Table { format, columns, buffers: BufferPool::default() }
    }

    pub fn render(&self, rows: Rows) -> Rendered<'_> {
        let text = match Syntax::of(self.format) {
            Some(syntax) => render_rows(syntax, &rows, &self.columns, &self.buffers),
            #[cfg(feature = "parquet")]
            None if self.format == TableFormat::Parquet => return Rendered::Rows(rows),
            None => render_cases(&rows.batch, &self.buffers),
        };
        Rendered::Text(text, rows.batch.sides())
    }

    pub fn writer<'a>(&'a self, out: &'a mut (dyn Write + Send)) -> BoardTableWriter<'a> {
        BoardTableWriter { table: self, out: Some(out), encoder: None }
    }

    fn begin<'a>(&self, sides: Sides, out: &'a mut (dyn Write + Send)) -> Result<Encoder<'a>> {
        let names: Vec<_> =
            count_columns(sides).into_iter().chain(self.columns.iter().map(|column| column.name())).collect();
        Ok(match Syntax::of(self.format) {
            Some(syntax) => Encoder::Text(TextWriter::new(syntax, &names, out)?),
            #[cfg(feature = "parquet")]
            None if self.format == TableFormat::Parquet => {
                Encoder::Parquet(Box::new(parquet::begin_boards(sides, &self.columns, out)?))
            }
            None => Encoder::Cases(out),
        })
    }
}

/// Writes what a [`Table`] has rendered. The columns are named after the sides, so the header waits for the first board.
pub(crate) struct BoardTableWriter<'a> {
    table: &'a Table,
    /// Moves into the encoder with the first board.
    out: Option<&'a mut (dyn Write + Send)>,
    encoder: Option<Encoder<'a>>,
}

enum Encoder<'a> {
    Cases(&'a mut (dyn Write + Send)),
    Text(TextWriter<'a>),
    #[cfg(feature = "parquet")]
    Parquet(Box<ParquetWriter<'a>>),
}

impl BoardTableWriter<'_> {
    fn begin(&mut self, sides: Sides) -> Result<()> {
        if let Some(out) = self.out.take() {
            self.encoder = Some(self.table.begin(sides, out)?);
        }
        Ok(())
    }

    pub fn write(&mut self, rendered: Rendered) -> Result<()> {
        let sides = match &rendered {
            Rendered::Text(_, sides) => *sides,
            #[cfg(feature = "parquet")]
            Rendered::Rows(rows) => rows.batch.sides(),
        };
        let Some(sides) = sides else { return Ok(()) };
        self.begin(sides)?;
        match (&mut self.encoder, rendered) {
            (Some(Encoder::Cases(out)), Rendered::Text(text, _)) => Ok(out.write_all(&text)?),
            (Some(Encoder::Text(writer)), Rendered::Text(text, _)) => writer.push_formatted(&text),
            #[cfg(feature = "parquet")]
            (Some(Encoder::Parquet(writer)), Rendered::Rows(rows)) => {
                parquet::push_boards(writer, &self.table.columns, &rows)
            }
            _ => unreachable!("the rows were rendered by another table"),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        self.begin(Sides::Colors)?;
        match self.encoder {
            Some(Encoder::Text(writer)) => writer.finish(),
            #[cfg(feature = "parquet")]
            Some(Encoder::Parquet(writer)) => writer.finish(),
            Some(Encoder::Cases(_)) | None => Ok(()),
        }
    }
}
