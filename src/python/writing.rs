//! Writes boards or games to a file.

use std::path::PathBuf;

use pyo3::prelude::*;

use super::remote::AnyStorage;
use super::running::Remarks;
use super::sources::{Keywords, Source, scan};
use crate::error::Result;
use crate::scan::Writer;
use crate::{Filter, Scan, WriteOptions};

/// Which boards or games to keep, and in which symbols, as a dictionary with these keys.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(super) struct Selection {
    conditions: Vec<String>,
    unique: bool,
    symmetries: bool,
    sample: Option<u64>,
    seed: u64,
    to_symbols: Option<String>,
}

/// Writes the chosen boards or games of each list of sources that `items` yields. Returns their number.
#[pyfunction]
pub(super) fn write(
    py: Python<'_>,
    path: PathBuf,
    items: Bound<'_, PyAny>,
    storage: AnyStorage,
    keywords: Keywords,
    selection: Selection,
) -> PyResult<u64> {
    let filter: Filter = selection.conditions.iter().map(|text| text.parse::<Filter>()).collect::<Result<_>>()?;
    let mut options = WriteOptions::default().unique(selection.unique).symmetries(selection.symmetries);
    options.or_stones = true;
    if let Some(symbols) = selection.to_symbols {
        options = options.symbols(symbols.parse()?);
    }
    if let Some(size) = selection.sample {
        options = options.sample(size, selection.seed);
    }
    // Where all sources are known from the start, a refusal comes before any work.
    if items.len().is_ok_and(|len| len == 1) {
        let (sources, keywords): (Vec<Source>, _) = items.get_item(0)?.extract()?;
        let (remarks, write) = (Remarks::default(), |scan: &Scan| scan.write(&path, options));
        return Ok(remarks.run(py, scan(&sources, &storage, keywords)?.filter(filter), write)?.kept);
    }
    let (remarks, no_inputs) = (Remarks::default(), || scan(&[], &storage, keywords.clone()));
    let create = |scan: &Scan| Writer::create(scan, &scan.guard(), &path, &options);
    let mut writer = remarks.run(py, no_inputs()?.filter(filter), create)?;
    for item in items.try_iter()? {
        let (sources, keywords): (Vec<Source>, _) = item?.extract()?;
        remarks.run(py, scan(&sources, &storage, keywords)?, |scan| writer.add(scan))?;
    }
    Ok(remarks.run(py, no_inputs()?, |scan| writer.finish(scan))?.kept)
}
