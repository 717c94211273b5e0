//! The table of games.

use pyo3::prelude::*;

use super::columns::{Columns, Lists};
use super::remote::AnyStorage;
use super::running::{Remarks, interruptible};
use super::sources::{Job, Source, parse_options};
use crate::dataset::games::{Duplicates, GameColumn, GameRows};
use crate::pipeline::CONTINUE;

/// Returns the columns of `info --games`.
#[pyfunction]
pub(super) fn games<'py>(
    py: Python<'py>,
    sources: Vec<Source<'py>>,
    storage: AnyStorage,
    options: Vec<(String, String)>,
) -> PyResult<Lists<'py>> {
    let job = Job::new(&sources, &storage, GameRows::reading_options(parse_options(options)?))?;
    let (mut columns, mut duplicates) =
        (Columns::new(&GameColumn::ALL.map(|(name, kind, _)| (name, kind))), Duplicates::default());
    let mut keep = |rows: GameRows| {
        rows.finish(&mut duplicates)?.iter().for_each(|row| columns.push(row.cells()));
        CONTINUE
    };
    let mut remarks = Remarks::default();
    interruptible(py, |cancel| remarks.run(job.options, cancel, job.inputs, &|batch| GameRows::of(&batch), &mut keep))?;
    remarks.report(py)?;
    columns.into_lists(py)
}
