//! Tables as Parquet, and as Arrow's files and streams.

use std::io::{BufReader, Read, Seek, SeekFrom};

use arrow_array::cast::AsArray;
use arrow_array::types::{Float16Type, Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, RecordBatch, RecordBatchReader, downcast_integer_array};
use arrow_ipc::reader::{FileReader, StreamReader};
use arrow_schema::{ArrowError, DataType, Schema, SchemaRef};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, Length};

use super::board_value::RowLengths;
use super::{
    BoardValue, FACTS, MOVERS_METADATA, NOT_A_CELL, Row, RowSource, Rows, TableSyntax, cell_number, fact, find_column,
};
use crate::board::Sides;
use crate::error::{Error, Result};
use crate::system::panics::catch_quietly;

type Batches<'a> = Box<dyn RecordBatchReader + Send + 'a>;

/// A file whose copies each have a position of their own.
pub(crate) trait SharedFile: Read + Seek + Clone + Send + Sync + 'static {}

impl<F: Read + Seek + Clone + Send + Sync + 'static> SharedFile for F {}

pub(crate) struct ArrowTable<'a> {
    syntax: TableSyntax,
    batches: Batches<'a>,
    /// The names of all columns of the file.
    pub names: Vec<String>,
    sides: Sides,
    /// The places of the boards and of the facts in a batch.
    board: Option<usize>,
    facts: [Option<usize>; FACTS.len()],
    /// The current batch, and its next row.
    batch: Option<RecordBatch>,
    row: usize,
}

/// Runs a step of the libraries, which panic at some kinds of damage.
fn guarded<T>(syntax: TableSyntax, step: impl FnOnce() -> Result<T, ArrowError>) -> Result<T> {
    let cause = match catch_quietly(step) {
        Some(Ok(value)) => return Ok(value),
        Some(Err(ArrowError::IoError(_, error))) if error.kind() != std::io::ErrorKind::UnexpectedEof => {
            if error.raw_os_error().is_some() || error.get_ref().is_some_and(|inner| inner.is::<Error>()) {
                return Err(error.into());
            }
            error.to_string()
        }
        Some(Err(error)) => error.to_string(),
        None => "its parts contradict each other".into(),
    };
    Err(Error::data(format!("the {} file is damaged or cut off: {cause}", syntax.name())))
}

fn names(schema: &Schema) -> Vec<String> {
    schema.fields().iter().map(|field| field.name().clone()).collect()
}

/// Returns the places of the columns that are read, in order.
fn wanted(names: &[String], column: &str) -> Vec<usize> {
    let mut places: Vec<_> = FACTS.iter().chain([&column]).filter_map(|name| find_column(names.iter(), name)).collect();
    places.sort_unstable();
    places.dedup();
    places
}

impl<'a> ArrowTable<'a> {
    pub fn parquet(mut file: impl SharedFile, column: &str) -> Result<Self> {
        let len = file.seek(SeekFrom::End(0))?;
        ArrowTable::open(TableSyntax::Parquet, column, || {
            let builder = ParquetRecordBatchReaderBuilder::try_new(Chunks { file, len })?;
            let schema = builder.schema().clone();
            let projection = ProjectionMask::roots(builder.parquet_schema(), wanted(&names(&schema), column));
            Ok((Box::new(builder.with_projection(projection).build()?), schema))
        })
    }

    pub fn file(file: impl SharedFile, column: &str) -> Result<Self> {
        ArrowTable::open(TableSyntax::Arrow, column, || {
            let reader = FileReader::try_new_buffered(file, None)?;
            let schema = reader.schema();
            Ok((Box::new(reader), schema))
        })
    }

    pub fn stream(stream: impl Read + Send + 'a, column: &str) -> Result<Self> {
        ArrowTable::open(TableSyntax::Arrow, column, || {
            let reader = StreamReader::try_new_buffered(stream, None)?;
            let schema = reader.schema();
            Ok((Box::new(WholeStream(reader)), schema))
        })
    }

    fn open(
        syntax: TableSyntax,
        column: &str,
        open: impl FnOnce() -> Result<(Batches<'a>, SchemaRef), ArrowError>,
    ) -> Result<Self> {
        let (batches, schema) = guarded(syntax, open)?;
        let are_movers = schema.metadata().get(MOVERS_METADATA[0]).is_some_and(|value| value == MOVERS_METADATA[1]);
        let sides = if are_movers { Sides::Movers } else { Sides::Colors };
        let read = names(&batches.schema());
        let place = |name| find_column(read.iter(), name);
        let (board, facts) = (place(column), FACTS.map(place));
        Ok(ArrowTable { syntax, batches, names: names(&schema), sides, board, facts, batch: None, row: 0 })
    }

    pub fn has_column(&self) -> bool {
        self.board.is_some()
    }
}

impl RowSource for ArrowTable<'_> {
    fn sides(&self) -> Sides {
        self.sides
    }

    fn read_row(&mut self, rows: &mut Rows) -> Result<bool> {
        let Some((batch, board)) = self.batch.as_ref().filter(|batch| self.row < batch.num_rows()).zip(self.board)
        else {
            (self.batch, self.row) = (guarded(self.syntax, || self.batches.next().transpose())?, 0);
            return Ok(self.batch.is_some());
        };
        let row = guarded(self.syntax, || {
            let board = match plain_value(batch.column(board), self.row) {
                Some((array, index)) => board_value(array, index, rows),
                None => BoardValue::Flawed("found null, expected a board".into()),
            };
            let mut facts: [_; FACTS.len()] = Default::default();
            for (value, place) in facts.iter_mut().zip(self.facts).filter_map(|(value, place)| Some((value, place?))) {
                *value = plain_value(batch.column(place), self.row).and_then(|(array, index)| fact_value(array, index));
            }
            Ok(Row { place: None, board, facts })
        })?;
        rows.rows.push(row);
        self.row += 1;
        Ok(true)
    }
}

/// Returns an array that is no dictionary, and the place of the value in it, unless that is null.
fn plain_value(array: &ArrayRef, index: usize) -> Option<(&ArrayRef, usize)> {
    if array.is_null(index) || array.data_type().is_null() {
        return None;
    }
    let Some(dictionary) = array.as_any_dictionary_opt() else { return Some((array, index)) };
    let keys = dictionary.keys();
    let key = downcast_integer_array!(keys => keys.value(index) as i128, _ => 0);
    plain_value(dictionary.values(), key as usize)
}

fn bytes_at(array: &dyn Array, index: usize) -> Option<&[u8]> {
    Some(match array.data_type() {
        DataType::Utf8 => array.as_string::<i32>().value(index).as_bytes(),
        DataType::LargeUtf8 => array.as_string::<i64>().value(index).as_bytes(),
        DataType::Utf8View => array.as_string_view().value(index).as_bytes(),
        DataType::Binary => array.as_binary::<i32>().value(index),
        DataType::LargeBinary => array.as_binary::<i64>().value(index),
        DataType::BinaryView => array.as_binary_view().value(index),
        DataType::FixedSizeBinary(_) => array.as_fixed_size_binary().value(index),
        _ => return None,
    })
}

fn list_at(array: &dyn Array, index: usize) -> Option<ArrayRef> {
    Some(match array.data_type() {
        DataType::List(_) => array.as_list::<i32>().value(index),
        DataType::LargeList(_) => array.as_list::<i64>().value(index),
        DataType::ListView(_) => array.as_list_view::<i32>().value(index),
        DataType::LargeListView(_) => array.as_list_view::<i64>().value(index),
        DataType::FixedSizeList(..) => array.as_fixed_size_list().value(index),
        _ => return None,
    })
}

/// Appends the values of an array of numbers, with null for each that is null. Returns false for any other array.
#[allow(clippy::unnecessary_cast, clippy::useless_conversion, reason = "one expression serves every type")]
fn append_numbers<T: Copy>(array: &dyn Array, convert: impl Fn(f64) -> T, null: T, out: &mut Vec<T>) -> bool {
    let start = out.len();
    downcast_integer_array!(
        array => out.extend(array.values().iter().map(|&value| convert(value as f64))),
        DataType::Float16 => out.extend(array.as_primitive::<Float16Type>().values().iter().map(|value| convert(value.to_f64()))),
        DataType::Float32 => out.extend(array.as_primitive::<Float32Type>().values().iter().map(|&value| convert(value.into()))),
        DataType::Float64 => out.extend(array.as_primitive::<Float64Type>().values().iter().map(|&value| convert(value))),
        _ => return false
    );
    if array.null_count() > 0 {
        (0..array.len()).filter(|&index| array.is_null(index)).for_each(|index| out[start + index] = null);
    }
    true
}

fn board_value(array: &dyn Array, index: usize, rows: &mut Rows) -> BoardValue {
    if let Some(text) = bytes_at(array, index) {
        return rows.store_text(text);
    }
    let (start, mut shape) = (rows.numbers.len(), RowLengths::default());
    let wrong_type = || format!("found a value of type {}, expected a string or a list of numbers", array.data_type());
    let mut append = |list: &dyn Array| {
        if let Some(small) = list.as_primitive_opt::<arrow_array::types::Int8Type>().filter(|_| list.null_count() == 0)
        {
            rows.numbers.extend(small.values().iter().map(|&value| i16::from(value)));
            return true;
        }
        append_numbers(list, cell_number, NOT_A_CELL, &mut rows.numbers)
    };
    let read = list_at(array, index).ok_or_else(wrong_type).and_then(|list| {
        for row in (0..list.len()).filter(|_| list.data_type().is_nested()) {
            let cells =
                list_at(&list, row).filter(|cells| list.is_valid(row) && append(cells)).ok_or_else(wrong_type)?;
            shape.add(cells.len())?;
        }
        if shape.rows > 0 || append(&list) { Ok(()) } else { Err(wrong_type()) }
    });
    match read {
        Ok(()) => BoardValue::List(start..rows.numbers.len(), (shape.rows > 0).then_some(shape.rows)),
        Err(cause) => BoardValue::Flawed(cause),
    }
}

fn fact_value(array: &dyn Array, index: usize) -> Option<Box<str>> {
    let mut number = Vec::new();
    match (bytes_at(array, index), array.as_primitive_opt::<arrow_array::types::Decimal128Type>()) {
        (Some(text), _) => fact(text),
        (_, Some(decimals)) => fact(decimals.value_as_string(index).as_bytes()),
        _ if append_numbers(&array.slice(index, 1), |value| value, f64::NAN, &mut number) => {
            fact(number[0].to_string().as_bytes())
        }
        _ => Some(array.data_type().to_string().into()),
    }
}

/// A stream after whose end nothing may follow, since `cat` would otherwise lose all tables but the first.
struct WholeStream<R>(StreamReader<BufReader<R>>);

impl<R: Read> Iterator for WholeStream<R> {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().or_else(|| match self.0.get_mut().read(&mut [0]) {
            Ok(0) => None,
            Ok(_) => Some(Err(ArrowError::IpcError("more data follows the end of the stream".into()))),
            Err(error) => Some(Err(error.into())),
        })
    }
}

impl<R: Read> RecordBatchReader for WholeStream<R> {
    fn schema(&self) -> SchemaRef {
        self.0.schema()
    }
}

/// A file as the `parquet` crate reads it.
struct Chunks<F> {
    file: F,
    len: u64,
}

impl<F> Length for Chunks<F> {
    fn len(&self) -> u64 {
        self.len
    }
}

impl<F: SharedFile> ChunkReader for Chunks<F> {
    type T = BufReader<F>;

    fn get_read(&self, start: u64) -> Result<BufReader<F>, ParquetError> {
        let mut file = self.file.clone();
        file.seek(SeekFrom::Start(start))?;
        Ok(BufReader::new(file))
    }

    fn get_bytes(&self, start: u64, len: usize) -> Result<bytes::Bytes, ParquetError> {
        if start.saturating_add(len as u64) > self.len {
            return Err(ParquetError::EOF("a part lies beyond the end of the file".into()));
        }
        let mut bytes = vec![0; len];
        self.get_read(start)?.into_inner().read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}
