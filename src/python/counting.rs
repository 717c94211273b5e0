//! The counts of each board, in the least memory.

use std::sync::Arc;

use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::remote::AnyStorage;
use super::running::Remarks;
use super::sources::{Keywords, Source, scan};
use crate::batch::Run;
use crate::pipeline::CONTINUE;
use crate::{Column, Field, GameInfo, Sides};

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
            (Some(Stretch { file, numbers: [boards, first, 0, _], info }), None)
                if *file == origin.file && *first + *boards == case && info.as_ref() == origin.info() =>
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
    options: Keywords,
    details: bool,
    with_meta: bool,
) -> PyResult<Bound<'py, PyDict>> {
    let (mut columns, needs) = (Columns::default(), Column::needs(&Column::with_meta(&[], with_meta)));
    let mut keep = |run: Run| {
        columns.push(&run, details);
        CONTINUE
    };
    Remarks::default().run(py, scan(&sources, &storage, options)?, |scan| scan.for_each_run(needs, &mut keep))?;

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
