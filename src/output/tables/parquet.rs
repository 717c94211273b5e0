//! Tables as Parquet, compressed with zstd.

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::{Compression, Encoding};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int32Type, Int64Type};
use parquet::errors::ParquetError;
use parquet::file::properties::{WriterProperties, WriterPropertiesBuilder};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;

use super::columns::{Column, Kind, Rows, Value, count_columns};
use crate::batch::Run;
use crate::board::Sides;
use crate::error::{Error, Result};

/// A row group is written once its batches take this much memory, which is about a million plain rows.
const GROUP_BYTES: usize = 6 << 20;

pub(super) type Out<'a> = &'a mut (dyn Write + Send);

pub(crate) struct ParquetWriter<'a> {
    columns: &'a [Column],
    /// The schema names the sides, so the file is begun with the first row group.
    out: Option<Out<'a>>,
    file: Option<SerializedFileWriter<Out<'a>>>,
    group: Vec<Rows>,
    group_bytes: usize,
}

impl<'a> ParquetWriter<'a> {
    pub fn new(columns: &'a [Column], out: Out<'a>) -> Self {
        ParquetWriter { columns, out: Some(out), file: None, group: Vec::new(), group_bytes: 0 }
    }

    pub fn push(&mut self, rows: Rows) -> Result<()> {
        if rows.batch.sides().is_some() {
            self.group_bytes += rows.batch.heap_bytes();
            self.group.push(rows);
        }
        if self.group_bytes >= GROUP_BYTES { self.flush().map_err(convert) } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<()> {
        self.flush().and_then(|()| self.file.map(SerializedFileWriter::close).transpose()).map(drop).map_err(convert)
    }

    fn flush(&mut self) -> Result<(), ParquetError> {
        let group = &std::mem::take(&mut self.group);
        let sides = group.first().and_then(|rows| rows.batch.sides()).unwrap_or_default();
        if let Some(out) = self.out.take() {
            self.file = Some(begin(out, sides, self.columns)?);
        }
        let Some(file) = self.file.as_mut().filter(|_| !group.is_empty()) else { return Ok(()) };
        let mut writer = Group { writer: file.next_row_group()?, group };
        let leaders = sides.leaders().map(ByteArray::from);
        writer.column::<Int64Type>(|first, run, out| {
            out.extend((first..).take(run.len()).map(|case| Some(case as i64)))
        })?;
        writer
            .column::<Int32Type>(|_, run, out| out.extend(run.counts.iter().map(|counts| Some(counts.black.into()))))?;
        writer
            .column::<Int32Type>(|_, run, out| out.extend(run.counts.iter().map(|counts| Some(counts.white.into()))))?;
        writer.column::<ByteArrayType>(|_, run, out| {
            out.extend(run.counts.iter().map(|counts| Some(leaders[counts.leader_index()].clone())))
        })?;
        for &column in self.columns {
            match column.kind() {
                Kind::Integer => writer.values::<Int64Type>(column, as_integer),
                Kind::Real => writer.values::<DoubleType>(column, as_real),
                Kind::Text => writer.values::<ByteArrayType>(column, as_text),
            }?;
        }
        writer.writer.close()?;
        self.group_bytes = 0;
        Ok(())
    }
}

pub(super) fn as_integer(value: Value) -> Option<i64> {
    if let Value::Integer(number) = value { Some(number as i64) } else { None }
}

pub(super) fn as_real(value: Value) -> Option<f64> {
    match value {
        Value::Float(number) => Some(number),
        Value::Real(digits) => digits.parse().ok(),
        _ => None,
    }
}

pub(super) fn as_text(value: Value) -> Option<ByteArray> {
    if let Value::Text(text) = value { Some(text.into()) } else { None }
}

pub(super) fn optional_field(name: &str, kind: Kind) -> String {
    match kind {
        Kind::Integer => format!(" optional int64 {name};"),
        Kind::Real => format!(" optional double {name};"),
        Kind::Text => format!(" optional binary {name} (STRING);"),
    }
}

pub(super) fn compressed() -> WriterPropertiesBuilder {
    WriterProperties::builder().set_compression(Compression::ZSTD(Default::default()))
}

fn begin<'a>(out: Out<'a>, sides: Sides, columns: &[Column]) -> Result<SerializedFileWriter<Out<'a>>, ParquetError> {
    let [case, black, white, leader] = count_columns(sides);
    let mut schema = format!(
        "message boards {{ required int64 {case}; required int32 {black}; required int32 {white}; required binary {leader} (STRING);"
    );
    schema.extend(columns.iter().map(|column| optional_field(column.name(), column.kind())));
    let mut properties = compressed();
    for rising in [case, Column::InputCase.name()] {
        properties = properties
            .set_column_dictionary_enabled(rising.into(), false)
            .set_column_encoding(rising.into(), Encoding::DELTA_BINARY_PACKED);
    }
    SerializedFileWriter::new(out, Arc::new(parse_message_type(&(schema + " }"))?), Arc::new(properties.build()))
}

struct Group<'g, 'a> {
    writer: SerializedRowGroupWriter<'g, Out<'a>>,
    group: &'g [Rows],
}

impl Group<'_, '_> {
    /// Writes the next column from what `append` gives for each run and its first case.
    fn column<T: DataType>(&mut self, append: impl Fn(u64, &Run, &mut Vec<Option<T::T>>)) -> Result<(), ParquetError> {
        let mut column = self
            .writer
            .next_column()?
            .ok_or_else(|| ParquetError::General("more columns than the schema has".into()))?;
        let (mut cells, mut levels, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for rows in self.group {
            rows.runs().for_each(|(first, run)| append(first, &run, &mut cells));
            levels.clear();
            levels.extend(cells.iter().map(|cell| i16::from(cell.is_some())));
            values.clear();
            values.extend(cells.drain(..).flatten());
            column.typed::<T>().write_batch(&values, Some(&levels), None)?;
        }
        column.close()
    }

    fn values<T: DataType>(
        &mut self,
        column: Column,
        convert: impl Fn(Value) -> Option<T::T>,
    ) -> Result<(), ParquetError> {
        self.column::<T>(|_, run, out| {
            if column.varies(run) {
                out.extend((0..run.len()).map(|index| convert(column.value(run, index))));
            } else {
                out.extend(std::iter::repeat_n(convert(column.value(run, 0)), run.len()));
            }
        })
    }
}

pub(super) fn convert(error: ParquetError) -> Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |error| *error).into(),
        error => io::Error::other(error).into(),
    }
}
