//! Tables as Arrow's record batches, and as its IPC stream.

use std::io::{self, BufWriter, Write};
use std::iter::repeat_n;
use std::sync::Arc;

use arrow_array::builder::{
    Date32Builder, Float32Builder, Float64Builder, Int8Builder, Int32Builder, Int64Builder, ListBuilder, StringBuilder,
};
use arrow_array::{ArrayRef, RecordBatch};
use arrow_ipc::writer::StreamWriter;
use arrow_schema::{ArrowError, Field, SchemaRef};

use super::cell::{Cell, ColumnType};
use super::columns::Column;
use super::schema::Schema;
use super::values::Rows;
use crate::board::Size;
use crate::board::planes::{self, CellBytes};
use crate::error::{Error, Result};
use crate::formats::table::MOVERS_METADATA;

/// A batch of 19x19 boards takes 6 MB.
pub(crate) const BATCH_ROWS: usize = 1 << 14;

pub(crate) enum ColumnBuilder {
    Integer(Int64Builder),
    Stones(Int32Builder),
    Real(Float64Builder),
    Text(StringBuilder),
    Date(Date32Builder),
    Board(ListBuilder<Int8Builder>),
    Reals(ListBuilder<Float32Builder>),
}

impl ColumnBuilder {
    pub fn new(kind: ColumnType) -> ColumnBuilder {
        match kind {
            ColumnType::Integer => ColumnBuilder::Integer(Default::default()),
            ColumnType::Stones => ColumnBuilder::Stones(Default::default()),
            ColumnType::Real => ColumnBuilder::Real(Default::default()),
            ColumnType::Text => ColumnBuilder::Text(Default::default()),
            ColumnType::Date => ColumnBuilder::Date(Default::default()),
            ColumnType::Board => ColumnBuilder::Board(Default::default()),
            ColumnType::Reals => ColumnBuilder::Reals(Default::default()),
        }
    }

    /// Adds `rows` rows with the same cell. One of another type is taken as null.
    #[inline]
    pub fn repeat(&mut self, cell: &Cell, rows: usize) {
        use ColumnBuilder::*;
        match (self, cell) {
            (Integer(column), &Cell::Integer(number)) => column.append_value_n(number, rows),
            (Stones(column), &Cell::Integer(number)) => column.append_value_n(number as i32, rows),
            (Real(column), &Cell::Real(number)) if number.is_finite() => column.append_value_n(number, rows),
            (Text(column), Cell::Text(text)) => (0..rows).for_each(|_| column.append_value(text)),
            (Date(column), Cell::Date(day)) => column.append_value_n(day.to_epoch_days(), rows),
            (Board(column), Cell::Board(board)) => {
                repeat_n(board, rows).for_each(|board| append_boards(column, board.size(), board.planes()))
            }
            (Reals(column), Cell::Reals(numbers)) => repeat_n(numbers, rows).for_each(|numbers| {
                column.values().append_slice(numbers);
                column.append(true);
            }),
            (Integer(column), _) => column.append_nulls(rows),
            (Stones(column), _) => column.append_nulls(rows),
            (Real(column), _) => column.append_nulls(rows),
            (Text(column), _) => column.append_nulls(rows),
            (Date(column), _) => column.append_nulls(rows),
            (Board(column), _) => column.append_nulls(rows),
            (Reals(column), _) => column.append_nulls(rows),
        }
    }

    /// Returns the rows since the last call.
    pub fn finish(&mut self) -> ArrayRef {
        match self {
            ColumnBuilder::Integer(column) => Arc::new(column.finish()),
            ColumnBuilder::Stones(column) => Arc::new(column.finish()),
            ColumnBuilder::Real(column) => Arc::new(column.finish()),
            ColumnBuilder::Text(column) => Arc::new(column.finish()),
            ColumnBuilder::Date(column) => Arc::new(column.finish()),
            ColumnBuilder::Board(column) => Arc::new(column.finish()),
            ColumnBuilder::Reals(column) => Arc::new(column.finish()),
        }
    }
}

fn append_boards(column: &mut ListBuilder<Int8Builder>, size: Size, boards: &[u8]) {
    let (mut bytes, mut cells) = (vec![0; 8 * size.plane_bytes()], Vec::new());
    for board in boards.chunks_exact(size.board_bytes()) {
        planes::unpack(board, CellBytes::INT8, &mut bytes);
        cells.clear();
        cells.extend(bytes[..size.points()].iter().map(|&byte| byte as i8));
        column.values().append_slice(&cells);
        column.append(true);
    }
}

/// Gathers rows into record batches of one length, which so do not depend on how the rows arrive.
pub(crate) struct Batcher {
    schema: SchemaRef,
    columns: Vec<ColumnBuilder>,
    rows: usize,
}

impl Batcher {
    pub fn new(schema: &Schema) -> Batcher {
        let mut columns: Vec<_> = schema.fields.iter().map(|&(_, kind)| ColumnBuilder::new(kind)).collect();
        let field =
            |(name, column): (_, &mut ColumnBuilder)| Field::new(name, column.finish().data_type().clone(), true);
        let fields: Vec<_> = schema.names().zip(&mut columns).map(field).collect();
        let metadata = schema.has_boards_of_movers().then_some(MOVERS_METADATA.map(String::from).into());
        let metadata: std::collections::HashMap<String, String> = metadata.into_iter().collect();
        Batcher { schema: arrow_schema::Schema::new_with_metadata(fields, metadata).into(), columns, rows: 0 }
    }

    /// Adds a row, and returns the batch that it completes.
    pub fn push(&mut self, row: &[Cell]) -> Option<RecordBatch> {
        self.columns.iter_mut().zip(row).for_each(|(column, cell)| column.repeat(cell, 1));
        self.count(1)
    }

    /// Adds these columns of some boards, and hands `take` the batches that they complete.
    pub fn push_rows(
        &mut self,
        columns: &[Column],
        rows: &Rows,
        mut take: impl FnMut(RecordBatch) -> Result<()>,
    ) -> Result<()> {
        for (first_case, values) in rows.runs() {
            let mut start = 0;
            while start < values.run.len() {
                let part = values.slice(start..values.run.len().min(start + BATCH_ROWS - self.rows));
                let run = &part.run;
                let numbers =
                    |first: u64| (first..first + run.len() as u64).map(|number| number as i64).collect::<Vec<_>>();
                for (builder, &column) in self.columns.iter_mut().zip(columns) {
                    match (builder, column) {
                        (ColumnBuilder::Integer(builder), Column::Case) => {
                            builder.append_slice(&numbers(first_case + start as u64))
                        }
                        (ColumnBuilder::Integer(builder), Column::Hash) => builder.append_slice(part.hashes()),
                        (ColumnBuilder::Board(builder), _) => append_boards(builder, run.origin.size, run.planes),
                        (builder, _) => part.for_each_cell(column, |cell, rows| builder.repeat(cell, rows)),
                    }
                }
                start += run.len();
                self.count(run.len()).map(&mut take).transpose()?;
            }
        }
        Ok(())
    }

    fn count(&mut self, rows: usize) -> Option<RecordBatch> {
        self.rows += rows;
        if self.rows == BATCH_ROWS { self.take() } else { None }
    }

    /// Returns the rows that are in no batch yet, even if there are none.
    pub fn finish(mut self) -> RecordBatch {
        self.take().unwrap_or_else(|| RecordBatch::new_empty(self.schema))
    }

    fn take(&mut self) -> Option<RecordBatch> {
        (std::mem::take(&mut self.rows) > 0).then(|| {
            let columns = self.columns.iter_mut().map(ColumnBuilder::finish).collect();
            RecordBatch::try_new(self.schema.clone(), columns).expect("the schema is that of the builders")
        })
    }
}

pub(super) struct ArrowWriter<W: Write> {
    batcher: Batcher,
    stream: StreamWriter<BufWriter<W>>,
}

impl<W: Write> ArrowWriter<W> {
    pub fn new(schema: &Schema, out: W) -> Result<Self> {
        let batcher = Batcher::new(schema);
        Ok(ArrowWriter { stream: StreamWriter::try_new_buffered(out, &batcher.schema).map_err(convert)?, batcher })
    }

    pub fn push(&mut self, row: &[Cell]) -> Result<()> {
        self.batcher.push(row).map_or(Ok(()), |batch| self.stream.write(&batch).map_err(convert))
    }

    pub fn push_rows(&mut self, columns: &[Column], rows: &Rows) -> Result<()> {
        self.batcher.push_rows(columns, rows, |batch| self.stream.write(&batch).map_err(convert))
    }

    pub fn finish(mut self) -> Result<W> {
        self.batcher.take().map_or(Ok(()), |batch| self.stream.write(&batch)).map_err(convert)?;
        Ok(self.stream.into_inner().map_err(convert)?.into_inner().map_err(io::IntoInnerError::into_error)?)
    }
}

/// Unwraps an I/O error, so that a closed pipe or a full disk is recognised.
fn convert(error: ArrowError) -> Error {
    if let ArrowError::IoError(_, error) = error { error.into() } else { io::Error::other(error).into() }
}
