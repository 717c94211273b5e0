//! A result for each board, in any format: rendered on any thread, then written in order.

use std::io::Write;

use super::cases::render_cases;
use super::columns::{Column, Rows};
use super::rows::Syntax;
use crate::board::Sides;
use crate::error::Result;
use crate::pipeline::{Buffer, BufferPool, Piece};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum TableFormat {
    #[cfg_attr(feature = "cli", value(alias = "text"))]
    Cases,
    Csv,
    Jsonl,
    Json,
    #[cfg(feature = "parquet")]
    Parquet,
}

pub(crate) struct Table {
    format: TableFormat,
    columns: Vec<Column>,
    buffers: BufferPool,
}

pub(crate) enum Rendered<'a> {
    /// The text, and the sides of its boards if it has any.
    Text(Buffer<'a>, Option<Sides>),
    /// Columns are written many batches at a time.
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
        let text = match self.syntax() {
            Some(syntax) => syntax.render(&rows, &self.columns, &self.buffers),
            #[cfg(feature = "parquet")]
            None if self.format == TableFormat::Parquet => return Rendered::Rows(rows),
            None => render_cases(&rows.batch, &self.buffers),
        };
        Rendered::Text(text, rows.batch.sides())
    }

    pub fn writer<'a>(&'a self, out: &'a mut (dyn Write + Send)) -> TableWriter<'a> {
        #[cfg(feature = "parquet")]
        if self.format == TableFormat::Parquet {
            return TableWriter::Parquet(Box::new(super::parquet::ParquetWriter::new(&self.columns, out)));
        }
        TableWriter::Text { table: self, out, started: false }
    }

    fn syntax(&self) -> Option<Syntax> {
        match self.format {
            TableFormat::Csv => Some(Syntax::Csv),
            TableFormat::Jsonl => Some(Syntax::Jsonl),
            TableFormat::Json => Some(Syntax::Json),
            _ => None,
        }
    }

    fn header(&self, sides: Sides) -> String {
        self.syntax().map(|syntax| syntax.header(sides, &self.columns)).unwrap_or_default()
    }
}

pub(crate) enum TableWriter<'a> {
    /// The header names the sides, so it waits for the first board.
    Text { table: &'a Table, out: &'a mut (dyn Write + Send), started: bool },
    #[cfg(feature = "parquet")]
    Parquet(Box<super::parquet::ParquetWriter<'a>>),
}

impl TableWriter<'_> {
    pub fn write(&mut self, rendered: Rendered) -> Result<()> {
        match (self, rendered) {
            (TableWriter::Text { table, out, started }, Rendered::Text(text, Some(sides))) => {
                let mut text = &text[..];
                if !std::mem::replace(started, true) {
                    out.write_all(table.header(sides).as_bytes())?;
                    text = text.strip_prefix(b",").unwrap_or(text);
                }
                Ok(out.write_all(text)?)
            }
            #[cfg(feature = "parquet")]
            (TableWriter::Parquet(writer), Rendered::Rows(rows)) => writer.push(rows),
            _ => Ok(()),
        }
    }

    pub fn finish(self) -> Result<()> {
        match self {
            TableWriter::Text { table, out, started } => {
                if !started {
                    out.write_all(table.header(Sides::Colors).as_bytes())?;
                }
                Ok(out.write_all(table.syntax().map_or("", Syntax::footer).as_bytes())?)
            }
            #[cfg(feature = "parquet")]
            TableWriter::Parquet(writer) => writer.finish(),
        }
    }
}
