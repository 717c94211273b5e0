//! The moves of `.games` files as training examples.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::running::Remarks;
use super::sources::parse_all;
use crate::dataset::Filter;
use crate::go::network::Symmetry;
use crate::go::training::examples::{Examples, Index, Selection};
use crate::random::Random;
use crate::random_access::BoardFiles;
use crate::system::map::ensure_guarded;
use crate::{Scan, Severity};

/// The examples that are encoded between two checks for Ctrl-C.
const EXAMPLES_A_STEP: usize = 1 << 10;

#[pyclass(frozen, module = "stonecount._native")]
pub(super) struct StoredGames {
    paths: Vec<PathBuf>,
    files: BoardFiles,
}

#[pymethods]
impl StoredGames {
    #[new]
    fn new(paths: Vec<PathBuf>) -> PyResult<StoredGames> {
        Ok(StoredGames { files: BoardFiles::open_games(&paths)?, paths })
    }

    /// The number of moves in all games.
    fn __len__(&self) -> usize {
        self.files.len() as usize
    }

    /// Reads all games, and returns three numbers for each stretch of chosen moves: see [`Index::stretches`].
    fn choose<'py>(
        &self,
        py: Python<'py>,
        conditions: Vec<String>,
        validation: Option<bool>,
        valid_share: f64,
        seed: u64,
    ) -> PyResult<Bound<'py, PyArray1<u64>>> {
        let filter = parse_all::<Filter>(&conditions)?.into_iter().collect();
        let selection = Selection { filter, validation, valid_share, seed };
        let (mut index, remarks) = (Index::default(), Remarks::default());
        remarks.run(py, Scan::new(None::<PathBuf>), |call| {
            // Doubts about the records were reported when the files were written.
            Scan::new(&self.paths).cancelled_by(&call.cancel).games(|game| index.add(game, &selection))?;
            index.warnings.iter().for_each(|warning| call.observer.report(Severity::Warning, warning));
            Ok(())
        })?;
        Ok(index.stretches.into_flattened().into_pyarray(py))
    }

    /// Returns flat arrays for these moves. With a seed and an epoch, each move gets a symmetry that they decide.
    fn encode<'py>(
        &self,
        py: Python<'py>,
        moves: PyReadonlyArray1<'py, i64>,
        symmetries: Option<(u64, u64)>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (moves, seed) = (moves.as_slice()?, symmetries.map(|(seed, epoch)| Random::stream(seed, epoch).word()));
        let mut examples = Examples::with_capacity(moves.len())
            .ok_or_else(|| PyMemoryError::new_err("too many items for one batch"))?;
        let mut push = |&index: &i64| {
            let symmetry = seed.map_or(0, |seed| Random::stream(seed, index as u64).below(Symmetry::ALL.len()));
            let (record, played) = self.files.record(index as u64)?;
            examples.push(&record, played, Symmetry::ALL[symmetry])
        };
        ensure_guarded();
        for moves in moves.chunks(EXAMPLES_A_STEP) {
            py.detach(|| moves.iter().try_for_each(&mut push))?;
            py.check_signals()?;
        }
        let batch = PyDict::new(py);
        batch.set_item("planes", examples.planes.into_pyarray(py))?;
        batch.set_item("globals", examples.globals.into_pyarray(py))?;
        batch.set_item("move", examples.moves.into_pyarray(py))?;
        batch.set_item("won", examples.won.into_pyarray(py))?;
        batch.set_item("move_number", examples.move_numbers.into_pyarray(py))?;
        Ok(batch)
    }
}
