//! Evaluation of boards with a network.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::boards::parse_frame;
use super::columns::Columns;
use super::remote::AnyStorage;
use super::running::interruptible;
use super::sources::{Job, Source, parse_options};
use crate::batch::Batch;
use crate::board::Size;
use crate::error::{Error, Result, message, setting};
use crate::go::bulk::{BulkEvaluator, Evaluated, Unknowns};
use crate::go::network;
use crate::go::rules::{Assumed, parse_color, parse_komi, parse_rules};
use crate::pipeline::{CONTINUE, lock};

/// A loaded network, which many calls can share.
#[pyclass(frozen, module = "stonecount._native")]
pub(super) struct Network(Arc<network::Network>);

#[pymethods]
impl Network {
    #[new]
    #[pyo3(signature = (path))]
    fn new(py: Python<'_>, path: Option<PathBuf>) -> PyResult<Network> {
        Ok(Network(Arc::new(py.detach(|| network::Network::load_or_built_in(path.as_deref()))?)))
    }
}

/// The keywords of `stonecount.evaluate`.
#[derive(FromPyObject)]
pub(super) struct Request {
    visits: u32,
    seed: u64,
    meta: bool,
    policy: bool,
    ownership: bool,
    frame: Option<(usize, usize)>,
    to_move: Option<String>,
    komi: Option<f64>,
    rules: String,
}

/// The policy and the ownership of all boards, each padded to one size.
#[derive(Default)]
struct Maps {
    frame: Option<Size>,
    policy: Vec<f32>,
    ownership: Vec<f32>,
}

impl Maps {
    fn push(&mut self, Evaluated { board, result }: &Evaluated, request: &Request) -> Result<()> {
        let (grid, size) = (board.game.grid(), board.game.grid().size);
        let frame = *self.frame.get_or_insert(size);
        let fits = size == frame
            || request.frame.is_some() && size.width() <= frame.width() && size.height() <= frame.height();
        let policy = grow(&mut self.policy, usize::from(request.policy) * (frame.points() + 1));
        let ownership = grow(&mut self.ownership, usize::from(request.ownership) * frame.points());
        let Ok(snapshot) = result else {
            policy.iter_mut().chain(ownership).for_each(|value| *value = f32::NAN);
            return Ok(());
        };
        if !fits {
            let cause = format!("case {} is {size} and the arrays are {frame}; pass a ", board.case);
            return Err(Error::usage(message![cause, setting("pad_to"), " that fits all"]));
        }
        let places = || grid.points().map(|point| grid.place(point)).map(|(column, row)| row * frame.width() + column);
        if request.policy {
            places()
                .chain([frame.points()])
                .zip(&snapshot.policy)
                .for_each(|(place, prior)| policy[place] = prior.unwrap_or(0.0));
        }
        if request.ownership {
            places().zip(grid.points()).for_each(|(place, point)| ownership[place] = snapshot.ownership[point]);
        }
        Ok(())
    }
}

/// Appends `len` zeros, and returns them.
fn grow(values: &mut Vec<f32>, len: usize) -> &mut [f32] {
    let start = values.len();
    values.resize(start + len, 0.0);
    &mut values[start..]
}

/// Returns the columns of `go evaluate`, the flat policy and ownership, and the height and width of those.
#[pyfunction]
pub(super) fn evaluate<'py>(
    py: Python<'py>,
    sources: Vec<Source<'py>>,
    storage: AnyStorage,
    options: Vec<(String, String)>,
    network: &Network,
    request: Request,
) -> PyResult<Bound<'py, PyDict>> {
    let job = Job::new(&sources, &storage, BulkEvaluator::reading_options(parse_options(options)?))?;
    let komi = request.komi.map(|komi| parse_komi(&komi.to_string())).transpose()?;
    let (assumed, warnings) = (Assumed { komi, rules: parse_rules(&request.rules)? }, Mutex::new(Vec::new()));
    let warn = |warning| lock(&warnings).push(warning);
    let unknowns = Unknowns::new(assumed, request.to_move.as_deref().map(parse_color).transpose()?, &warn);
    let mut evaluator = BulkEvaluator::new(&network.0, request.visits, job.options.settings.threads, request.seed)?;
    evaluator.ownership = request.ownership;

    let (mut columns, keeps_going) = (Columns::new(&Evaluated::columns(request.meta)), job.options.switches.skip_games);
    let mut maps = Maps { frame: parse_frame(request.frame)?, ..Maps::default() };
    let mut keep = |rows: Vec<Evaluated>| {
        for row in rows {
            columns.push(row.cells(request.meta));
            if request.policy || request.ownership {
                maps.push(&row, &request)?;
            }
            match row.result {
                Err(error) if keeps_going => warn(error),
                result => _ = result?,
            }
        }
        Ok(())
    };
    let mut remarks = interruptible(py, |cancel| {
        evaluator.cancel = cancel.clone();
        let remarks = job.run(cancel, &|batch| batch, &mut |batch: Batch| {
            batch.runs().try_for_each(|run| unknowns.boards(run, |board| keep(evaluator.push(board)?))).and(CONTINUE)
        })?;
        keep(evaluator.flush()?).map(|()| remarks)
    })?;
    lock(&warnings).iter().for_each(|warning| remarks.warn(warning));
    remarks.report(py)?;

    let (result, frame) = (PyDict::new(py), maps.frame.unwrap_or(Size::STANDARD));
    result.set_item("columns", columns.into_lists(py)?)?;
    result.set_item("policy", maps.policy.into_pyarray(py))?;
    result.set_item("ownership", maps.ownership.into_pyarray(py))?;
    result.set_item("frame", (frame.height(), frame.width()))?;
    Ok(result)
}
