//! Writes boards or games to a file.

use std::path::PathBuf;

use pyo3::prelude::*;

use super::remote::AnyStorage;
use super::running::Remarks;
use super::sources::{Keywords, Source, parse_all, scan};
use crate::scan::Writer;
use crate::{Scan, WriteOptions};

/// Which boards or games to keep, and how to write them, as a dictionary with these keys.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(super) struct Selection {
    columns: Option<Vec<String>>,
    exclude: Vec<PathBuf>,
    unique: bool,
    symmetries: bool,
    sample: Option<u64>,
    shuffle: bool,
    valid_share: Option<f64>,
    shard_rows: Option<u64>,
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
    let mut options = WriteOptions::default()
        .unique(selection.unique)
        .symmetries(selection.symmetries)
        .shuffle(selection.shuffle)
        .seed(selection.seed);
    options.or_stones = true;
    if let Some(symbols) = selection.to_symbols {
        options = options.symbols(symbols.parse()?);
    }
    if let Some(names) = selection.columns {
        options = options.columns(&parse_all(&names)?);
    }
    options = selection.exclude.into_iter().fold(options, WriteOptions::exclude);
    options = selection.sample.into_iter().fold(options, WriteOptions::sample);
    options = selection.valid_share.into_iter().fold(options, WriteOptions::valid_share);
    options = selection.shard_rows.into_iter().fold(options, WriteOptions::shard_rows);
    // Where all sources are known from the start, a refusal comes before any work.
    if items.len().is_ok_and(|len| len == 1) {
        let (sources, keywords): (Vec<Source>, _) = items.get_item(0)?.extract()?;
        let (remarks, write) = (Remarks::default(), |scan: &Scan| scan.write(&path, options));
        return Ok(remarks.run(py, scan(&sources, &storage, keywords)?, write)?.kept);
    }
    let (remarks, no_inputs) = (Remarks::default(), || scan(&[], &storage, keywords.clone()));
    let create = |scan: &Scan| Writer::create(scan, &path, &options);
    let mut writer = remarks.run(py, no_inputs()?, create)?;
    for item in items.try_iter()? {
        let (sources, keywords): (Vec<Source>, _) = item?.extract()?;
        remarks.run(py, scan(&sources, &storage, keywords)?, |scan| writer.add(scan))?;
    }
    Ok(remarks.run(py, no_inputs()?, |scan| writer.finish(scan))?.kept)
}
