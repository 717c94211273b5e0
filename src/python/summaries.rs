//! Summaries, groups and heat maps: of a whole run, or of splits and their merge.

use numpy::{IntoPyArray, PyArrayMethods};
use pyo3::prelude::*;

use super::remote::AnyStorage;
use super::running::Remarks;
use super::sources::{Keywords, Source, parse_all, scan, to_json};
use super::table::TableBuilder;
use crate::output::summary::{Query, Statistics};
use crate::{Heatmap, Scan, Severity, splits};

/// Returns the groups as a table, or else the heat map as an array, or else the summary as JSON.
fn to_python(
    py: Python<'_>,
    Statistics { summary, groups, heatmap, continuations }: Statistics,
) -> PyResult<Bound<'_, PyAny>> {
    if let Some(continuations) = continuations {
        Ok(to_json(&continuations.to_json())?.into_pyobject(py)?.into_any())
    } else if let Some(groups) = groups {
        let mut table = TableBuilder::new(&groups.schema());
        py.detach(|| groups.cells().for_each(|row| table.push(&row)));
        Ok(Bound::new(py, table.finish())?.into_any())
    } else if let Some(heatmap) = heatmap {
        Ok(heatmap.shares().into_pyarray(py).reshape([2, heatmap.size().height(), heatmap.size().width()])?.into_any())
    } else {
        Ok(to_json(&summary.to_json())?.into_pyobject(py)?.into_any())
    }
}

/// For a split, it returns the line that `merge` takes.
#[pyfunction]
pub(super) fn summary<'py>(
    py: Python<'py>,
    sources: Vec<Source<'py>>,
    storage: AnyStorage,
    options: Keywords,
    by: Vec<String>,
    heatmap: bool,
) -> PyResult<Bound<'py, PyAny>> {
    let (query, remarks) = (Query { by: parse_all(&by)?, heatmap }, Remarks::default());
    let scan = scan(&sources, &storage, options)?;
    if scan.is_split() {
        let summary = remarks.run(py, scan, |scan| scan.summarize_split(&query.by, heatmap))?;
        return Ok(summary.to_string().into_pyobject(py)?.into_any());
    }
    to_python(py, remarks.run(py, scan, |scan| scan.statistics(&query))?)
}

#[pyfunction]
pub(super) fn merge(py: Python<'_>, summaries: Vec<String>, storage: AnyStorage) -> PyResult<Bound<'_, PyAny>> {
    let statistics = Remarks::default().run(py, Scan::new(None::<std::path::PathBuf>), |call| {
        let statistics = splits::merge(summaries.iter().map(|line| line.parse()), &storage)?.statistics;
        statistics
            .heatmap
            .iter()
            .flat_map(Heatmap::warning)
            .for_each(|warning| call.observer.report(Severity::Warning, &warning));
        Ok(statistics)
    })?;
    to_python(py, statistics)
}
