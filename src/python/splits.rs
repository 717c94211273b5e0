//! Planning, in steps that a cluster can run apart. Files and parts travel as JSON.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use super::remote::AnyStorage;
use super::running::interruptible;
use super::sources::{Keywords, counter, for_splits, from_json, to_json};
use crate::error::Result;
use crate::splits::{Assembler, Disk, FileRef, Part, Planner};

#[pyfunction]
pub(super) fn list_local(py: Python<'_>, path: PathBuf) -> PyResult<String> {
    Ok(py.detach(|| to_json(&Disk::list(&path).collect::<Result<Vec<_>>>()?))?)
}

/// What `Planner` is to do.
#[derive(FromPyObject)]
pub(super) struct Request {
    split_bytes: u64,
    numbered: bool,
    scan: bool,
    options: Keywords,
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
    let planner = for_splits(counter(options)?).planner(bytes);
    interruptible(py, |cancel| {
        let planner = Planner { storage: &storage, numbered, scan, cancel: cancel.clone(), ..planner };
        let mut parts = Vec::new();
        planner.for_each_part(files.into_iter().map(Ok), ends_run, |part| {
            parts.push(part);
            Ok(())
        })?;
        to_json(&parts)
    })
}

#[pyfunction]
pub(super) fn assemble(parts: Vec<PyBackedStr>, request: Request) -> PyResult<Vec<String>> {
    let mut assembler = Assembler::new(request.split_bytes, &counter(request.options)?.settings);
    for parts in &parts {
        from_json::<Vec<Part>>(parts)?.into_iter().try_for_each(|part| assembler.push(part))?;
    }
    Ok(assembler.finish()?.map(|split| Ok(split?.to_string())).collect::<Result<_>>()?)
}
