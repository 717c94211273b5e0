//! Writes boards or games to a file.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;

use super::remote::AnyStorage;
use super::running::{Remarks, interruptible};
use super::sources::{Job, Source, parse_options};
use crate::dataset::{Chooser, Criteria, Filter, Repeats, Sink, Target};
use crate::error::{Error, Result};
use crate::input::{Input, list_folder};
use crate::output::{Guard, Overlap};
use crate::pipeline::CONTINUE;
use crate::settings::Options;

/// Which boards or games to keep, as a dictionary with these keys.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(super) struct Selection {
    conditions: Vec<String>,
    unique: bool,
    symmetries: bool,
    sample: Option<u64>,
    seed: u64,
    /// The threads that compress the output. 0 stands for all cores.
    threads: usize,
}

/// Writes the chosen boards or games of each source that `sources` yields. Returns their number.
#[pyfunction]
pub(super) fn write(
    py: Python<'_>,
    path: PathBuf,
    sources: Bound<'_, PyAny>,
    storage: AnyStorage,
    selection: Selection,
) -> PyResult<u64> {
    let target = Target::choose(None, Some(&path)).or_else(|_| Target::choose(Some("stones"), Some(&path)))?;
    let criteria = Criteria {
        filter: selection.conditions.iter().map(|text| text.parse::<Filter>()).collect::<Result<_>>()?,
        repeats: Repeats::new(selection.unique, selection.symmetries),
        sample: selection.sample,
        seed: selection.seed,
        whole_games: target.holds_games(),
    };
    let (mut destination, _) = Guard::new().open_for_boards(Some(&path))?;
    // The sources are not known yet, and the file that is replaced may be one of them.
    if destination.replaces_file() {
        destination.sync_on_commit();
    }
    let (mut sink, mut chooser) = (Sink::new(target, destination, selection.threads)?, Chooser::new(&criteria));
    let (mut replaces_input, mut has_data) = (false, false);
    let mut left_out = None;
    for item in sources.try_iter()? {
        let (source, options): (Source, _) = item?.extract()?;
        let (sources, mut remarks) = ([source], Remarks::default());
        let options = criteria.reading_options(parse_options(options)?)?;
        let mut job = Job::new(&sources, &storage, options.switch(|switches| switches.cases_before = chooser.read))?;
        if let [Source::Path { path: input }] = &sources
            && let Some(overlap) = overlap(&path, input)?
        {
            target.check_in_place(&path)?;
            match overlap {
                Overlap::Named => replaces_input = true,
                Overlap::InFolder(_) => (job.inputs, left_out) = (other_files(input, &path)?, Some(input.clone())),
            }
        }
        let mut choose = |assessed| chooser.choose(assessed, |run| sink.push(&run)).and(CONTINUE);
        interruptible(py, |cancel| {
            remarks.run(job.options, cancel, job.inputs, &|batch| criteria.assess(batch), &mut choose)
        })?;
        has_data |= remarks.has_data;
        remarks.report(py)?;
    }
    if let Some(folder) = left_out.filter(|_| !has_data) {
        return Err(Error::data("found no boards: only the output itself is in a known format")
            .in_file(folder.display())
            .into());
    }
    let warning = chooser.finish(replaces_input, |run| sink.push(&run))?;
    Remarks::of(warning).report(py)?;
    let written = sink.written;
    interruptible(py, |cancel| sink.finish(&Options::default(), cancel, |_, _| {}))?.commit()?;
    Ok(written)
}

/// Says how the file at `output`, if there is one, is read through `input`.
fn overlap(output: &Path, input: &Path) -> Result<Option<Overlap>> {
    if output.is_file() { Ok(Guard::new().reads(&[input]).open_for_boards(Some(output))?.1) } else { Ok(None) }
}

/// The files of `folder` without an earlier `output`, whose boards would otherwise be written twice.
fn other_files(folder: &Path, output: &Path) -> Result<Vec<Input<'static>>> {
    let output = output.canonicalize()?;
    let others = list_folder(folder)
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .filter(|file| !file.canonicalize().is_ok_and(|file| file == output));
    Ok(others.map(|file| Input::path(file).into_part(true, None)).collect())
}
