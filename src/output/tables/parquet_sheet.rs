//! A [`Sheet`](super::sheet::Sheet) as Parquet.

use std::sync::Arc;

use parquet::data_type::{ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::parser::parse_message_type;

use super::columns::{Kind, Value};
use super::parquet::{Out, as_integer, as_real, as_text, compressed, convert, optional_field};
use super::sheet::{Cell, Columns};
use crate::error::Result;

const GROUP_ROWS: usize = 1 << 15;

pub(super) struct SheetWriter<'a> {
    columns: Columns,
    file: SerializedFileWriter<Out<'a>>,
    group: Vec<Vec<Cell>>,
}

impl<'a> SheetWriter<'a> {
    pub fn new(columns: Columns, out: Out<'a>) -> Result<Self> {
        let fields: String = columns.iter().map(|&(name, kind)| optional_field(name, kind)).collect();
        let schema = parse_message_type(&format!("message boards {{{fields} }}")).map_err(convert)?;
        let file = SerializedFileWriter::new(out, Arc::new(schema), Arc::new(compressed().build())).map_err(convert)?;
        Ok(SheetWriter { columns, file, group: Vec::new() })
    }

    pub fn push(&mut self, row: Vec<Cell>) -> Result<()> {
        self.group.push(row);
        if self.group.len() == GROUP_ROWS { self.flush().map_err(convert) } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush().and_then(|()| self.file.close()).map(drop).map_err(convert)
    }

    fn flush(&mut self) -> Result<(), ParquetError> {
        let rows = std::mem::take(&mut self.group);
        if rows.is_empty() {
            return Ok(());
        }
        let mut group = self.file.next_row_group()?;
        for (index, (_, kind)) in self.columns.iter().enumerate() {
            let Some(column) = group.next_column()? else { break };
            let values = rows.iter().map(|row| row[index].value());
            match kind {
                Kind::Integer => write::<Int64Type>(column, values, as_integer),
                Kind::Real => write::<DoubleType>(column, values, as_real),
                Kind::Text => write::<ByteArrayType>(column, values, as_text),
            }?;
        }
        group.close().map(drop)
    }
}

fn write<'v, T: DataType>(
    mut column: SerializedColumnWriter,
    values: impl Iterator<Item = Value<'v>>,
    convert: fn(Value) -> Option<T::T>,
) -> Result<(), ParquetError> {
    let cells: Vec<_> = values.map(convert).collect();
    let levels: Vec<_> = cells.iter().map(|cell| i16::from(cell.is_some())).collect();
    column.typed::<T>().write_batch(&cells.into_iter().flatten().collect::<Vec<_>>(), Some(&levels), None)?;
    column.close()
}
