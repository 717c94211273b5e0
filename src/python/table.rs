//! Tables as Arrow's record batches, which Python gets as a C stream.

use std::sync::Arc;

use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{RecordBatch, RecordBatchIterator};
use arrow_schema::{ArrowError, SchemaRef};
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyIterator};

use super::arrays::{self, FromNumpy, ToNumpy};
use crate::output::tables::arrow::Batcher;
use crate::output::tables::{Cell, Schema};

/// It has at least one batch, which may be empty.
#[pyclass(frozen, module = "stonecount._native")]
pub(super) struct Table(pub Vec<RecordBatch>);

#[pymethods]
impl Table {
    #[new]
    fn new(columns: Vec<FromNumpy<'_>>) -> PyResult<Table> {
        arrays::to_batches(&columns).map(Table)
    }

    fn to_numpy<'py>(&self, py: Python<'py>) -> PyResult<Vec<ToNumpy<'py>>> {
        (0..self.0[0].num_columns()).map(|column| arrays::to_numpy(py, &self.0, column)).collect()
    }

    /// The protocol lets a producer ignore the schema that is asked for.
    #[pyo3(signature = (requested_schema = None))]
    fn __arrow_c_stream__<'py>(
        &self,
        py: Python<'py>,
        requested_schema: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyCapsule>> {
        drop(requested_schema);
        capsule(py, self.0[0].schema(), self.0.clone().into_iter().map(Ok))
    }

    /// Returns a stream of this table and then of those that `rest` yields, which is asked only as the stream is read.
    fn followed_by<'py>(&self, rest: Bound<'py, PyIterator>) -> PyResult<Bound<'py, PyCapsule>> {
        let (py, rest) = (rest.py(), Tables(Some(rest.unbind())));
        let batches = |table: PyResult<Vec<RecordBatch>>| match table {
            Ok(batches) => batches.into_iter().map(Ok).collect(),
            // The stream hands its error on as a C string.
            Err(error) => vec![Err(ArrowError::ExternalError(error.to_string().replace('\0', " ").into()))],
        };
        capsule(py, self.0[0].schema(), self.0.clone().into_iter().map(Ok).chain(rest.flat_map(batches)))
    }
}

fn capsule(
    py: Python<'_>,
    schema: SchemaRef,
    batches: impl Iterator<Item = Result<RecordBatch, ArrowError>> + Send + 'static,
) -> PyResult<Bound<'_, PyCapsule>> {
    let stream = FFI_ArrowArrayStream::new(Box::new(RecordBatchIterator::new(batches, Arc::clone(&schema))));
    PyCapsule::new_with_value(py, stream, c"arrow_array_stream")
}

/// A Python iterator of tables, which any thread may read and drop.
struct Tables(Option<Py<PyIterator>>);

impl Iterator for Tables {
    type Item = PyResult<Vec<RecordBatch>>;

    fn next(&mut self) -> Option<Self::Item> {
        Python::try_attach(|py| {
            let table = self.0.as_ref()?.bind(py).clone().next()?;
            Some(table.and_then(|table| Ok(table.cast::<Table>()?.get().0.clone())))
        })?
    }
}

impl Drop for Tables {
    /// Without the interpreter the release would be put off, and the scan behind the iterator would stay open.
    fn drop(&mut self) {
        Python::try_attach(|_| self.0.take().map(drop));
    }
}

/// Makes a [`Table`] row by row.
pub(super) struct TableBuilder(Batcher, Vec<RecordBatch>);

impl TableBuilder {
    pub fn new(schema: &Schema) -> TableBuilder {
        TableBuilder(Batcher::new(schema), Vec::new())
    }

    pub fn push(&mut self, row: &[Cell]) {
        self.1.extend(self.0.push(row));
    }

    pub fn finish(mut self) -> Table {
        self.1.push(self.0.finish());
        Table(self.1)
    }
}
