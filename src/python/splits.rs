//! Planning and merging, in steps that a cluster can run apart. Files and parts travel as JSON.

use std::path::PathBuf;

use pyo3::prelude::*;

use super::remote::AnyStorage;
use super::running::interruptible;
use super::sources::{from_json, parse_options, to_json};
use crate::error::Result;
use crate::splits::{self, Disk, FileRef, Part, Planner};

#[pyfunction]
pub(super) fn list_local(py: Python<'_>, path: PathBuf) -> PyResult<String> {
    Ok(py.detach(|| to_json(&Disk::list(&path)?))?)
}

/// What `Planner` is to do.
#[derive(FromPyObject)]
pub(super) struct Request {
    split_bytes: u64,
    numbered: bool,
    scan: bool,
    options: Vec<(String, String)>,
}

#[pyfunction]
pub(super) fn plan(
    py: Python<'_>,
    files: &str,
    storage: AnyStorage,
    request: Request,
    ends_run: bool,
) -> PyResult<String> {
    let (files, Request { split_bytes: bytes, numbered, scan, options }): (Vec<FileRef>, _) =
        (from_json(files)?, request);
    let mut options = parse_options(options)?;
    options.settings.keep_going = false;
    interruptible(py, |cancel| {
        to_json(
            &Planner { storage: &storage, options, bytes, numbered, scan, check_headers: true, cancel: cancel.clone() }
                .parts(&files, ends_run)?,
        )
    })
}

#[pyfunction]
pub(super) fn assemble(parts: Vec<String>, request: Request) -> PyResult<Vec<String>> {
    let parts = parts.iter().map(|parts| from_json::<Vec<Part>>(parts)).collect::<Result<Vec<_>>>()?.concat();
    Ok(splits::assemble(parts, request.split_bytes, &parse_options(request.options)?)?
        .iter()
        .map(ToString::to_string)
        .collect())
}

#[pyfunction]
pub(super) fn merge(py: Python<'_>, summaries: Vec<String>, storage: AnyStorage) -> PyResult<String> {
    interruptible(py, |_| {
        to_json(&splits::merge(summaries.iter().map(|line| line.parse()), &storage)?.summary.to_json())
    })
}
