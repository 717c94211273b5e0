//! Evaluation of boards with a network.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::boards::parse_frame;
use super::remote::AnyStorage;
use super::running::Remarks;
use super::sources::{Keywords, Source, parse_all, scan};
use super::table::TableBuilder;
use crate::board::Size;
use crate::error::{Error, Result, message, setting};
use crate::go::rules::{parse_color, parse_komi};
use crate::go::{
    self, EngineBuilder, EvaluateOptions, Evaluated, EvaluationColumn, GameDefaults, LeftToClassic, network,
};

/// A loaded network, which many calls can share.
#[pyclass(frozen, module = "stonecount._native")]
pub(super) struct Network(pub Arc<network::Network>);

#[pymethods]
impl Network {
    #[new]
    #[pyo3(signature = (path, precision))]
    fn new(py: Python<'_>, path: Option<PathBuf>, precision: &str) -> PyResult<Network> {
        let precision = precision.parse()?;
        let load = || network::Network::load_or_built_in(path.as_deref())?.with_precision(precision);
        Ok(Network(Arc::new(py.detach(load)?)))
    }
}

/// The keywords of `stonecount.evaluate`.
#[derive(FromPyObject)]
pub(super) struct Request {
    visits: u32,
    seed: u64,
    native_columns: Option<Vec<String>>,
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
    fn push(&mut self, Evaluated { board, evaluation, .. }: &Evaluated, request: &Request) -> Result<()> {
        let (grid, size) = (board.game.grid(), board.game.grid().size);
        let frame = *self.frame.get_or_insert(size);
        let fits = size == frame
            || request.frame.is_some() && size.width() <= frame.width() && size.height() <= frame.height();
        let policy = grow(&mut self.policy, usize::from(request.policy) * (frame.points() + 1));
        let ownership = grow(&mut self.ownership, usize::from(request.ownership) * frame.points());
        let Some(evaluation) = evaluation else {
            policy.iter_mut().chain(ownership).for_each(|value| *value = f32::NAN);
            return Ok(());
        };
        if !fits {
            let cause = format!("case {} is {size} and the arrays are {frame}; pass a ", board.case);
            return Err(Error::usage(message![cause, setting("pad_to"), " that fits all"]));
        }
        let places = || grid.points().map(|point| grid.place(point)).map(|(column, row)| row * frame.width() + column);
        if !board.knows_mover {
            policy.fill(f32::NAN);
        } else if request.policy {
            places()
                .chain([frame.points()])
                .zip(&evaluation.policy)
                .for_each(|(place, prior)| policy[place] = prior.unwrap_or(0.0));
        }
        if request.ownership {
            places().zip(grid.points()).for_each(|(place, point)| ownership[place] = evaluation.ownership[point]);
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
    options: Keywords,
    network: &Network,
    request: Request,
) -> PyResult<Bound<'py, PyDict>> {
    let defaults = GameDefaults {
        to_move: request.to_move.as_deref().map(parse_color).transpose()?,
        komi: request.komi.map(|komi| parse_komi(&komi.to_string())).transpose()?,
        rules: request.rules.parse()?,
    };
    let builder = EngineBuilder { loaded: Some(Arc::clone(&network.0)), ..EngineBuilder::new() };
    let engine = builder.visits(request.visits).seed(request.seed).left_to_classic(LeftToClassic::Nothing).build()?;
    let columns = request.native_columns.as_deref().map_or(Ok(EvaluationColumn::DEFAULT.into()), parse_all)?;
    let columns = EvaluationColumn::with_meta(&columns, request.meta);
    EvaluationColumn::schema(&columns).check()?;
    let mut table = TableBuilder::new(&EvaluationColumn::schema(&columns));
    let mut maps = Maps { frame: parse_frame(request.frame)?, ..Maps::default() };
    let keep = |row: Evaluated| {
        table.push(&row.cells);
        if request.policy || request.ownership { maps.push(&row, &request) } else { Ok(()) }
    };
    let wanted = EvaluateOptions::default()
        .defaults(defaults)
        .columns(&columns)
        .ownership(request.ownership)
        .policy(request.policy);
    Remarks::default()
        .run(py, scan(&sources, &storage, options)?, |scan| go::evaluate(scan, &*engine, wanted, keep))?;

    let (result, frame) = (PyDict::new(py), maps.frame.unwrap_or(Size::STANDARD));
    result.set_item("table", table.finish())?;
    result.set_item("policy", maps.policy.into_pyarray(py))?;
    result.set_item("ownership", maps.ownership.into_pyarray(py))?;
    result.set_item("frame", (frame.height(), frame.width()))?;
    Ok(result)
}
