//! The table of games.

use pyo3::prelude::*;
use pyo3::types::PyList;

use super::remote::AnyStorage;
use super::running::{Remarks, interruptible};
use super::sources::{Job, Source, parse_options};
use crate::dataset::games::{Duplicates, GameColumn, GameRows};
use crate::output::tables::{Cell, ColumnType};
use crate::pipeline::CONTINUE;

/// Returns each column's name, its type and its values. Dates are ISO text.
#[pyfunction]
pub(super) fn games<'py>(
    py: Python<'py>,
    sources: Vec<Source<'py>>,
    storage: AnyStorage,
    options: Vec<(String, String)>,
) -> PyResult<Vec<(&'static str, &'static str, Bound<'py, PyList>)>> {
    let job = Job::new(&sources, &storage, GameRows::reading_options(parse_options(options)?))?;
    let (mut columns, mut duplicates) = (GameColumn::ALL.map(|_| Vec::new()), Duplicates::default());
    let mut keep = |rows: GameRows| {
        for row in rows.finish(&mut duplicates)? {
            columns.iter_mut().zip(row.cells()).for_each(|(column, cell)| column.push(owned(cell)));
        }
        CONTINUE
    };
    let mut remarks = Remarks::default();
    interruptible(py, |cancel| remarks.run(job.options, cancel, job.inputs, &|batch| GameRows::of(&batch), &mut keep))?;
    remarks.report(py)?;
    let column = |((name, kind, _), cells): ((_, _, _), Vec<Cell>)| {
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
    GameColumn::ALL.into_iter().zip(columns).map(column).collect()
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
