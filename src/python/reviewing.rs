//! Reviews of games.

use std::sync::Arc;

use pyo3::prelude::*;

use super::evaluating::Network;
use super::remote::AnyStorage;
use super::running::Remarks;
use super::sources::{Keywords, Source, scan};
use super::table::{Table, TableBuilder};
use crate::go::EngineBuilder;
use crate::go::engine::Budget;
use crate::go::review::games::{Pupil, Reviewer, Subject, in_rounds};
use crate::go::review::report::{lessons_schema, moves_schema};
use crate::go::review::summary;
use crate::go::rules::{Assumed, parse_color, parse_komi};
use crate::output::tables::Schema;
use crate::system::threads::thread_pool;

/// The case, the file and the game start each row of all three tables.
const PLACE_COLUMNS: usize = 3;

/// The keywords of `stonecount.review`.
#[derive(FromPyObject)]
pub(super) struct Request {
    network: Option<std::path::PathBuf>,
    visits: Option<u32>,
    top: usize,
    player: Option<String>,
    color: Option<String>,
    komi: Option<f64>,
    rules: String,
    seed: u64,
}

/// Returns the summary, the moves and the turning points.
#[pyfunction]
pub(super) fn review(
    py: Python<'_>,
    sources: Vec<Source<'_>>,
    storage: AnyStorage,
    options: Keywords,
    network: &Network,
    request: Request,
) -> PyResult<[Table; 3]> {
    let komi = request.komi.map(|komi| parse_komi(&komi.to_string())).transpose()?;
    let assumed = Assumed { komi, rules: request.rules.parse()? };
    let pupil = Pupil { name: request.player, color: request.color.as_deref().map(parse_color).transpose()? };
    let (loaded, budget) = (Some(Arc::clone(&network.0)), Budget { visits: request.visits, ..Budget::default() });
    let engine = EngineBuilder { network: request.network, loaded, budget, ..EngineBuilder::new() }
        .seed(request.seed)
        .build()?;
    let placed =
        |schema: Schema| Schema::new(summary::schema().fields.into_iter().take(PLACE_COLUMNS).chain(schema.fields));
    let mut tables =
        [summary::schema(), placed(moves_schema()), placed(lessons_schema())].map(|it| TableBuilder::new(&it));
    Remarks::default().run(py, scan(&sources, &storage, options)?, |scan| {
        let subjects = pupil.subjects(scan)?;
        let reviewer = Reviewer { engine: &*engine, assumed, top: request.top, tick: &|| scan.cancel.check() };
        reviewer.warn_of_guesses(&subjects, scan.observer);
        let work = |_, subject: &Subject| {
            let report = reviewer.report(subject)?;
            Ok((report.review.performances(), [report.move_rows(), report.lesson_rows()]))
        };
        thread_pool(scan.settings.threads)?.install(|| {
            in_rounds(&subjects, work, |subject, (sides, details)| {
                let place = &sides[0].cells(subject)[..PLACE_COLUMNS];
                sides.iter().for_each(|side| tables[0].push(&side.cells(subject)));
                for (table, rows) in tables[1..].iter_mut().zip(details) {
                    rows.iter().for_each(|row| table.push(&[place, row].concat()));
                }
                Ok(())
            })
        })
    })?;
    Ok(tables.map(TableBuilder::finish))
}
