//! Boards themselves: out of a packed file, and into one.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use super::remote::AnyStorage;
use super::running::{Remarks, interruptible};
use super::sources::{Job, Source, parse_options};
use crate::api::PackedFile;
use crate::batch::Batch;
use crate::board::Size;
use crate::board::planes::{self, Symbols};
use crate::dataset::{Sink, Target};
use crate::error::{Error, Result};
use crate::output::Destination;
use crate::pipeline::CONTINUE;
use crate::settings::Options;

/// The boards fetched between two looks at Ctrl-C.
const BOARDS_A_STEP: usize = 1 << 14;

/// How far ahead of a random board its memory is asked for.
const BOARDS_AHEAD: usize = 3;

#[pyclass(frozen, module = "stonecount._native")]
pub(super) struct Packed(PackedFile);

#[pymethods]
impl Packed {
    #[new]
    fn new(path: PathBuf) -> PyResult<Packed> {
        Ok(Packed(PackedFile::open(path)?))
    }

    fn __len__(&self) -> usize {
        self.0.len() as usize
    }

    fn sides(&self) -> [&'static str; 2] {
        self.0.sides().names()
    }

    /// The cells of these boards, and their height and width. `frame` pads each at the right and below.
    fn take<'py>(
        &self,
        py: Python<'py>,
        indices: PyReadonlyArray1<'py, i64>,
        frame: Option<(usize, usize)>,
    ) -> PyResult<(Bound<'py, PyArray1<u8>>, usize, usize)> {
        let indices = indices.as_slice()?;
        crate::system::map::ensure_guarded();
        let size = match frame {
            Some((height, width)) => {
                Size::new(width, height).ok_or_else(|| Error::usage("pad_to takes sides of 1 to 52"))?
            }
            None if self.0.is_empty() => Size::STANDARD,
            None => self.0.with_board(indices.first().map_or(0, |&index| index as u64), |size, _| size)?,
        };
        let mut cells = Vec::new();
        cells
            .try_reserve_exact(indices.len().saturating_mul(size.points()))
            .map_err(|_| pyo3::exceptions::PyMemoryError::new_err("too many boards for one array"))?;
        for indices in indices.chunks(BOARDS_A_STEP) {
            py.detach(|| self.append(indices, size, frame.is_some(), &mut cells))?;
            py.check_signals()?;
        }
        Ok((cells.into_pyarray(py), size.height(), size.width()))
    }
}

impl Packed {
    fn append(&self, indices: &[i64], frame: Size, pads: bool, out: &mut Vec<u8>) -> Result<()> {
        let mut cells = [0; Size::MAX_POINTS];
        for (at, &index) in indices.iter().enumerate() {
            if let Some(&later) = indices.get(at + BOARDS_AHEAD) {
                self.0.prefetch(later as u64, frame);
            }
            let size = self.0.with_board(index as u64, |size, board| {
                planes::unpack(board, Symbols::INT8, &mut cells);
                size
            })?;
            if size == frame {
                out.extend_from_slice(&cells[..size.points()]);
            } else if pads && size.width() <= frame.width() && size.height() <= frame.height() {
                let start = out.len();
                out.resize(start + frame.points(), 0);
                let rows = out[start..].chunks_mut(frame.width()).zip(cells[..size.points()].chunks(size.width()));
                rows.for_each(|(row, own)| row[..own.len()].copy_from_slice(own));
            } else {
                return Err(Error::usage(format!(
                    "the board at index {index} is {size} and the batch is {frame}; open the file with a pad_to that fits all"
                )));
            }
        }
        Ok(())
    }
}

/// Writes the boards of each source that `sources` yields. Returns their number.
#[pyfunction]
pub(super) fn write(py: Python<'_>, path: PathBuf, sources: Bound<'_, PyAny>, storage: AnyStorage) -> PyResult<u64> {
    let target = Target::choose(None, Some(&path)).or_else(|_| Target::choose(Some("stones"), Some(&path)))?;
    let mut sink = Sink::new(target, Destination::open(Some(&path))?)?;
    for item in sources.try_iter()? {
        let (source, options): (Source, _) = item?.extract()?;
        let (sources, mut remarks) = ([source], Remarks::default());
        let job = Job::new(&sources, &storage, parse_options(options)?.switch(|switches| switches.planes = true))?;
        let mut keep = |batch: Batch| batch.runs().try_for_each(|run| sink.push(&run)).and(CONTINUE);
        interruptible(py, |cancel| remarks.run(job.options, cancel, job.inputs, &|batch| batch, &mut keep))?;
        remarks.report(py)?;
    }
    let boards = sink.boards;
    interruptible(py, |cancel| sink.finish(&Options::default(), cancel, |_, _| {}))?.commit()?;
    Ok(boards)
}
