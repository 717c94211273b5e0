//! A table of typed cells, gathered by columns.

use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::output::tables::{Cell, ColumnType};

/// Each column's name, its NumPy type and its values. Dates are ISO text.
pub(super) type Lists<'py> = Vec<(&'static str, &'static str, Bound<'py, PyList>)>;

pub(super) struct Columns(Vec<(&'static str, ColumnType, Vec<Cell<'static>>)>);

impl Columns {
    pub fn new(columns: &[(&'static str, ColumnType)]) -> Columns {
        Columns(columns.iter().map(|&(name, kind)| (name, kind, Vec::new())).collect())
    }

    pub fn push<'a>(&mut self, row: impl IntoIterator<Item = Cell<'a>>) {
        self.0.iter_mut().zip(row).for_each(|((_, _, cells), cell)| cells.push(owned(cell)));
    }

    pub fn into_lists(self, py: Python<'_>) -> PyResult<Lists<'_>> {
        let column = |(name, kind, cells): (_, _, Vec<Cell>)| {
            let values = PyList::empty(py);
            for cell in cells {
                match cell {
                    Cell::Null => values.append(py.None()),
                    Cell::Integer(number) => values.append(number),
                    Cell::Real(number) => values.append(number),
                    Cell::Text(text) => values.append(text),
                    Cell::Date(day) => values.append(day.to_string()),
                }?;
            }
            Ok((name, numpy_type(kind), values))
        };
        self.0.into_iter().map(column).collect()
    }
}

fn owned(cell: Cell) -> Cell<'static> {
    match cell {
        Cell::Null => Cell::Null,
        Cell::Integer(number) => Cell::Integer(number),
        Cell::Real(number) => Cell::Real(number),
        Cell::Text(text) => text.into_owned().into(),
        Cell::Date(day) => Cell::Date(day),
    }
}

fn numpy_type(kind: ColumnType) -> &'static str {
    match kind {
        ColumnType::Integer => "int64",
        ColumnType::Real => "float64",
        ColumnType::Text => "object",
        ColumnType::Date => "datetime64[D]",
    }
}
