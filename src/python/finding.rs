//! The search for a pattern.

use std::path::PathBuf;

use pyo3::prelude::*;

use super::remote::AnyStorage;
use super::running::Remarks;
use super::sources::{Keywords, Source, parse_all, scan, to_json};
use super::table::{Table, TableBuilder};
use crate::{MatchColumn, Pattern, Sides, WriteOptions};

/// Returns the diagram of a pattern that is in a file, or else in `text`.
#[pyfunction]
pub(super) fn diagram(path: Option<PathBuf>, text: &str) -> PyResult<String> {
    Ok(path.map_or_else(|| text.parse(), Pattern::read)?.to_string())
}

/// What to look for, and which of the three results to give.
#[derive(FromPyObject)]
pub(super) struct Request {
    diagram: String,
    fixed_colors: bool,
    native_columns: Option<Vec<String>>,
    meta: bool,
    summary: bool,
    output: Option<PathBuf>,
}

#[derive(IntoPyObject)]
pub(super) enum Found {
    Rows(Table),
    /// JSON. That of a split is the line that `merge` takes.
    Summary(String),
    Saved(u64),
}

#[pyfunction]
pub(super) fn find(
    py: Python<'_>,
    sources: Vec<Source<'_>>,
    storage: AnyStorage,
    options: Keywords,
    request: Request,
) -> PyResult<Found> {
    let (pattern, remarks) =
        (request.diagram.parse::<Pattern>()?.fixed_colors(request.fixed_colors), Remarks::default());
    remarks.run_with(py, scan(&sources, &storage, options)?, |scan| {
        let (is_split, matches) = (scan.is_split(), scan.find(&pattern));
        if let Some(path) = &request.output {
            return Ok(Found::Saved(matches.write(path, WriteOptions::default())?.kept));
        } else if request.summary {
            return Ok(Found::Summary(if is_split {
                matches.summarize_split()?.to_string()
            } else {
                to_json(&matches.summary()?.to_json())?
            }));
        }
        let columns = request.native_columns.as_deref().map_or(Ok(MatchColumn::DEFAULT.into()), parse_all)?;
        let columns = MatchColumn::with_meta(&columns, request.meta);
        let (mut table, begin) = (None, |sides| TableBuilder::new(&MatchColumn::schema(&columns, sides)));
        matches.rows_with_sides(&columns, |row, sides| {
            table.get_or_insert_with(|| begin(sides)).push(row);
            Ok(())
        })?;
        Ok(Found::Rows(table.unwrap_or_else(|| begin(Sides::Colors)).finish()))
    })
}
