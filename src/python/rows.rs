//! Tables with a row for each board or game.

use pyo3::prelude::*;

use super::remote::AnyStorage;
use super::running::Remarks;
use super::sources::{Keywords, Source, parse_all, scan};
use super::table::{Table, TableBuilder};
use crate::output::tables::{Cell, Schema};
use crate::{Column, Sides};

fn columns_or(names: Option<Vec<String>>, default: &[Column]) -> PyResult<Vec<Column>> {
    Ok(names.map_or(Ok(default.into()), |names| parse_all(&names))?)
}

/// Returns a row for each board. With `deliver`, that gets the rows instead, a table at a time.
#[pyfunction]
#[pyo3(signature = (sources, storage, options, columns, meta, deliver = None))]
pub(super) fn rows(
    py: Python<'_>,
    sources: Vec<Source<'_>>,
    storage: AnyStorage,
    options: Keywords,
    columns: Option<Vec<String>>,
    meta: bool,
    deliver: Option<Py<PyAny>>,
) -> PyResult<Option<Table>> {
    let (columns, mut batches) = (Column::with_meta(&columns_or(columns, &Column::OF_COUNTS)?, meta), Vec::new());
    let take = |batch| {
        let Some(deliver) = &deliver else {
            batches.push(batch);
            return Ok(());
        };
        Ok(Python::attach(|py| deliver.call1(py, (Table(vec![batch]),)).map(drop)).map_err(std::io::Error::other)?)
    };
    Remarks::default().run(py, scan(&sources, &storage, options)?, |scan| scan.record_batches(&columns, take))?;
    Ok(deliver.is_none().then_some(Table(batches)))
}

/// Returns a row for each game.
#[pyfunction]
pub(super) fn games(
    py: Python<'_>,
    sources: Vec<Source<'_>>,
    storage: AnyStorage,
    options: Keywords,
    columns: Option<Vec<String>>,
) -> PyResult<Table> {
    let columns = columns_or(columns, &Column::OF_GAMES)?;
    let mut table = TableBuilder::new(&Schema::of(&columns, Sides::Colors));
    let keep = |row: &[Cell]| {
        table.push(row);
        Ok(())
    };
    Remarks::default().run(py, scan(&sources, &storage, options)?, |scan| scan.game_rows(&columns, keep))?;
    Ok(table.finish())
}
