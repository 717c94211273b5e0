//! The table of games.

use pyo3::prelude::*;

use super::columns::{Columns, Lists};
use super::remote::AnyStorage;
use super::running::Remarks;
use super::sources::{Keywords, Source, scan};
use crate::GameRow;

/// Returns the columns of `info --games`.
#[pyfunction]
pub(super) fn games<'py>(
    py: Python<'py>,
    sources: Vec<Source<'py>>,
    storage: AnyStorage,
    options: Keywords,
) -> PyResult<Lists<'py>> {
    let mut columns = Columns::new(&GameRow::columns());
    let keep = |row: &GameRow| {
        columns.push(row.cells());
        Ok(())
    };
    Remarks::default().run(py, scan(&sources, &storage, options)?, |scan| scan.games(keep))?;
    columns.into_lists(py)
}
