//! Turns the columns of record batches into NumPy arrays, and back.

use std::collections::HashMap;

use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Float32Type, Float64Type, Int8Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef, ArrowPrimitiveType, RecordBatch};
use arrow_schema::DataType;
use numpy::{Element, IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyString;

use crate::output::tables::arrow::{BATCH_ROWS, ColumnBuilder};
use crate::output::tables::{Cell, ColumnType};

/// A column's name, whether it holds dates, its values, and which are null. The lists of all rows follow each other.
pub(super) type ToNumpy<'py> = (String, bool, Bound<'py, PyAny>, Bound<'py, PyArray1<bool>>);

fn numbers<T: ArrowPrimitiveType<Native: Element>>(
    py: Python<'_>,
    arrays: impl Iterator<Item = ArrayRef>,
) -> Bound<'_, PyAny> {
    let mut values = Vec::new();
    arrays.for_each(|array| values.extend_from_slice(array.as_primitive::<T>().values()));
    values.into_pyarray(py).into_any()
}

pub(super) fn to_numpy<'py>(py: Python<'py>, batches: &[RecordBatch], column: usize) -> PyResult<ToNumpy<'py>> {
    let (field, arrays) = (batches[0].schema_ref().field(column), || batches.iter().map(|batch| batch.column(column)));
    let elements = || arrays().map(|array| array.as_list::<i32>().values().clone());
    let values = match field.data_type() {
        DataType::Int32 => numbers::<Int32Type>(py, arrays().cloned()),
        DataType::Int64 => numbers::<Int64Type>(py, arrays().cloned()),
        DataType::Float64 => numbers::<Float64Type>(py, arrays().cloned()),
        DataType::Date32 => numbers::<Date32Type>(py, arrays().cloned()),
        DataType::List(element) if *element.data_type() == DataType::Int8 => numbers::<Int8Type>(py, elements()),
        DataType::List(_) => numbers::<Float32Type>(py, elements()),
        _ => {
            // Equal texts share one object, so a column takes 8 bytes a row.
            let mut objects = HashMap::new();
            let object = |text| {
                objects
                    .entry(text)
                    .or_insert_with(|| {
                        Option::map_or(text, py.None(), |text| PyString::new(py, text).into_any().unbind())
                    })
                    .clone_ref(py)
            };
            arrays()
                .flat_map(|array| array.as_string::<i32>())
                .map(object)
                .collect::<Vec<_>>()
                .into_pyarray(py)
                .into_any()
        }
    };
    let nulls: Vec<_> = arrays().flat_map(|array| (0..array.len()).map(|row| array.is_null(row))).collect();
    Ok((field.name().clone(), *field.data_type() == DataType::Date32, values, nulls.into_pyarray(py)))
}

/// A column's name, its values, and which of them are null.
#[derive(FromPyObject)]
pub(super) struct FromNumpy<'py>(String, Values<'py>, PyReadonlyArray1<'py, bool>);

#[derive(FromPyObject)]
enum Values<'py> {
    Integers(PyReadonlyArray1<'py, i64>),
    Stones(PyReadonlyArray1<'py, i32>),
    Reals(PyReadonlyArray1<'py, f64>),
    Days {
        #[pyo3(item)]
        days: PyReadonlyArray1<'py, i32>,
    },
    /// The elements of all rows, and where each row starts and the last one ends.
    Boards(PyReadonlyArray1<'py, i8>, PyReadonlyArray1<'py, i64>),
    Lists(PyReadonlyArray1<'py, f32>, PyReadonlyArray1<'py, i64>),
    Texts(Vec<Option<PyBackedStr>>),
}

impl FromNumpy<'_> {
    fn to_array(&self, rows: std::ops::Range<usize>) -> PyResult<ArrayRef> {
        let (FromNumpy(_, values, nulls), range) =
            (self, |starts: &[i64], row: usize| starts[row] as usize..starts[row + 1] as usize);
        let mut builder = ColumnBuilder::new(match values {
            Values::Integers(_) => ColumnType::Integer,
            Values::Stones(_) => ColumnType::Stones,
            Values::Reals(_) => ColumnType::Real,
            Values::Days { .. } => ColumnType::Date,
            Values::Boards(..) => ColumnType::Board,
            Values::Lists(..) => ColumnType::Reals,
            Values::Texts(_) => ColumnType::Text,
        });
        for (row, &is_null) in rows.clone().zip(&nulls.as_slice()?[rows]) {
            let cell = match (values, &mut builder) {
                _ if is_null => Cell::Null,
                (Values::Integers(numbers), _) => numbers.as_slice()?[row].into(),
                (Values::Stones(numbers), _) => numbers.as_slice()?[row].into(),
                (Values::Reals(numbers), _) => numbers.as_slice()?[row].into(),
                (Values::Days { days }, _) => chrono::NaiveDate::from_epoch_days(days.as_slice()?[row]).into(),
                (Values::Texts(texts), _) => texts[row].as_deref().into(),
                (Values::Lists(numbers, starts), _) => {
                    Cell::Reals(numbers.as_slice()?[range(starts.as_slice()?, row)].into())
                }
                (Values::Boards(cells, starts), ColumnBuilder::Board(boards)) => {
                    boards.values().append_slice(&cells.as_slice()?[range(starts.as_slice()?, row)]);
                    boards.append(true);
                    continue;
                }
                (Values::Boards(..), _) => Cell::Null,
            };
            builder.repeat(&cell, 1);
        }
        Ok(builder.finish())
    }
}

pub(super) fn to_batches(columns: &[FromNumpy]) -> PyResult<Vec<RecordBatch>> {
    let lengths =
        columns.iter().map(|FromNumpy(.., nulls)| Ok(nulls.as_slice()?.len())).collect::<PyResult<Vec<_>>>()?;
    let rows = lengths.first().copied().filter(|&rows| lengths.iter().all(|&len| len == rows));
    let rows = rows.ok_or_else(|| PyValueError::new_err("a table needs columns, all of one length"))?;
    let batch = |start: usize| {
        let arrays =
            columns.iter().map(|column| Ok((&column.0, column.to_array(start..rows.min(start + BATCH_ROWS))?, true)));
        RecordBatch::try_from_iter_with_nullable(arrays.collect::<PyResult<Vec<_>>>()?)
            .map_err(|error| PyValueError::new_err(error.to_string()))
    };
    (0..rows.max(1)).step_by(BATCH_ROWS).map(batch).collect()
}
