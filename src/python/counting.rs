//! Counts and summaries.

use std::sync::Arc;

use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::remote::AnyStorage;
use super::running::interruptible;
use super::sources::{Job, Source, parse_options, to_json};
use crate::batch::{Batch, Run};
use crate::board::Sides;
use crate::output::summary::Tally;
use crate::pipeline::CONTINUE;
use crate::record::{Field, GameInfo};
use crate::settings::GameDetail;
use crate::splits::SplitSummary;

/// Boards of one file, or one game, with consecutive case numbers.
struct Stretch {
    file: Arc<str>,
    info: Option<Arc<GameInfo>>,
    /// Its boards, its first case, its game or 0, and its first move.
    numbers: [i64; 4],
}

#[derive(Default)]
struct Columns {
    sides: Sides,
    counts: [Vec<i16>; 2],
    stretches: Vec<Stretch>,
}

impl Columns {
    fn push(&mut self, run: &Run, details: bool) {
        self.sides = run.origin.sides;
        self.counts[0].extend(run.counts.iter().map(|counts| counts.black as i16));
        self.counts[1].extend(run.counts.iter().map(|counts| counts.white as i16));
        let (origin, len, case) = (run.origin, run.len() as i64, run.first_case as i64);
        match (self.stretches.last_mut(), &origin.game) {
            _ if !details => {}
            (Some(Stretch { file, numbers: [boards, first, 0, _], .. }), None)
                if *file == origin.file && *first + *boards == case =>
            {
                *boards += len
            }
            (_, game) => {
                let numbers = [len, case, game.as_ref().map_or(0, |game| game.number as i64), run.first_move as i64];
                self.stretches.push(Stretch { file: origin.file.clone(), info: origin.info().cloned(), numbers });
            }
        }
    }
}

/// The two counts of each board and, with `details`, where its stretches come from.
#[pyfunction]
pub(super) fn count<'py>(
    py: Python<'py>,
    sources: Vec<Source<'py>>,
    storage: AnyStorage,
    options: Vec<(String, String)>,
    details: bool,
) -> PyResult<Bound<'py, PyDict>> {
    let (job, mut columns) = (Job::new(&sources, &storage, parse_options(options)?)?, Columns::default());
    let with_meta = job.options.switches.games >= GameDetail::Info;
    let mut keep = |batch: Batch| {
        batch.runs().for_each(|run| columns.push(&run, details));
        CONTINUE
    };
    interruptible(py, |cancel| job.run(cancel, &|batch| batch, &mut keep))?.report(py)?;

    let (result, meta, Columns { sides, counts, stretches }) = (PyDict::new(py), PyDict::new(py), columns);
    result.set_item("names", sides.names())?;
    result.set_item("leaders", sides.leaders())?;
    result.set_item("counts", counts.map(|side| side.into_pyarray(py)))?;
    result.set_item(
        "stretches",
        stretches.iter().flat_map(|stretch| stretch.numbers).collect::<Vec<_>>().into_pyarray(py),
    )?;
    result.set_item("files", stretches.iter().map(|stretch| &*stretch.file).collect::<Vec<_>>())?;
    for &field in Field::META.iter().filter(|_| with_meta) {
        let infos = stretches.iter().map(|stretch| stretch.info.as_deref());
        if field == Field::Komi {
            meta.set_item(field.name(), infos.map(|info| info?.komi).collect::<Vec<_>>())?;
        } else {
            meta.set_item(field.name(), infos.map(|info| info?.text(field)).collect::<Vec<_>>())?;
        }
    }
    result.set_item("meta", meta)?;
    Ok(result)
}

/// The summary as JSON. That of a split is the one that `merge` takes.
#[pyfunction]
pub(super) fn summary(
    py: Python<'_>,
    sources: Vec<Source<'_>>,
    storage: AnyStorage,
    options: Vec<(String, String)>,
) -> PyResult<String> {
    let (job, tally) = (
        Job::new(&sources, &storage, parse_options(options)?.switch(|switches| switches.totals_only = true))?,
        Tally::default(),
    );
    let split = job.split.clone();
    let remarks = interruptible(py, |cancel| job.run(cancel, &|batch| tally.add(&batch), &mut |()| CONTINUE))?;
    let (summary, skipped_games, has_data) = (tally.finish(), remarks.skipped_games, remarks.has_data);
    remarks.report(py)?;
    Ok(match split {
        Some(split) => SplitSummary { split, summary, skipped_games, has_data }.to_string(),
        None => to_json(&summary.to_json())?,
    })
}
