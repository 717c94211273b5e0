//! Random access to stored boards.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::{PyIndexError, PyMemoryError};
use pyo3::prelude::*;

use crate::board::Size;
use crate::board::planes::{self, CellBytes};
use crate::error::{Error, Result};
use crate::random_access::BoardFiles;
use crate::system::map::ensure_guarded;

/// The boards that are fetched between two checks for Ctrl-C.
const BOARDS_A_STEP: usize = 1 << 14;

/// How many boards ahead the memory of a random board is prefetched.
const BOARDS_AHEAD: usize = 3;

#[pyclass(frozen, module = "stonecount._native")]
pub(super) struct Packed {
    files: BoardFiles,
    /// The size to which each board is padded, at the right and below.
    frame: Option<Size>,
}

/// Reads `pad_to`, a height and a width.
pub(super) fn parse_frame(frame: Option<(usize, usize)>) -> Result<Option<Size>> {
    let size = |(height, width)| Size::new(width, height).ok_or_else(|| Error::usage("pad_to takes sides of 1 to 52"));
    frame.map(size).transpose()
}

#[pymethods]
impl Packed {
    #[new]
    fn new(paths: Vec<PathBuf>, frame: Option<(usize, usize)>) -> PyResult<Packed> {
        Ok(Packed { files: BoardFiles::open(&paths)?, frame: parse_frame(frame)? })
    }

    fn __len__(&self) -> usize {
        self.files.len() as usize
    }

    fn sides(&self) -> [&'static str; 2] {
        self.files.sides().names()
    }

    /// Returns one board. It keeps the GIL, since releasing that would take longer than the work.
    fn board<'py>(&self, py: Python<'py>, index: i64) -> PyResult<Bound<'py, PyArray2<i8>>> {
        let (len, mut cells) = (self.files.len(), [0; Size::MAX_POINTS]);
        let index = if index < 0 { len.checked_add_signed(index) } else { Some(index as u64) };
        let index = index.filter(|&index| index < len);
        let index = index.ok_or_else(|| PyIndexError::new_err(format!("index out of range for {len} boards")))?;
        ensure_guarded();
        let size = self.unpack(index, self.frame, &mut cells)?;
        let board = PyArray2::zeros(py, [size.height(), size.width()], false);
        board.readwrite().as_slice_mut()?.iter_mut().zip(&cells).for_each(|(cell, &value)| *cell = value as i8);
        Ok(board)
    }

    /// Returns the cells of these boards, and their height and width.
    fn take<'py>(
        &self,
        py: Python<'py>,
        indices: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<(Bound<'py, PyArray1<u8>>, usize, usize)> {
        let indices = indices.as_slice()?;
        ensure_guarded();
        let size = match self.frame {
            Some(frame) => frame,
            None if self.files.len() == 0 => Size::STANDARD,
            None => self.files.with_board(indices.first().map_or(0, |&index| index as u64), |size, _| size)?,
        };
        let mut cells = Vec::new();
        cells
            .try_reserve_exact(indices.len().saturating_mul(size.points()))
            .map_err(|_| PyMemoryError::new_err("too many boards for one array"))?;
        for indices in indices.chunks(BOARDS_A_STEP) {
            py.detach(|| self.append(indices, size, &mut cells))?;
            py.check_signals()?;
        }
        Ok((cells.into_pyarray(py), size.height(), size.width()))
    }
}

impl Packed {
    fn append(&self, indices: &[i64], size: Size, out: &mut Vec<u8>) -> Result<()> {
        let mut cells = [0; Size::MAX_POINTS];
        for (at, &index) in indices.iter().enumerate() {
            if let Some(&later) = indices.get(at + BOARDS_AHEAD) {
                self.files.prefetch(later as u64, size);
            }
            self.unpack(index as u64, Some(size), &mut cells)?;
            out.extend_from_slice(&cells[..size.points()]);
        }
        Ok(())
    }

    /// Writes a board to the start of `cells`, in the `wanted` size or else its own. Returns that size.
    fn unpack(&self, index: u64, wanted: Option<Size>, cells: &mut [u8; Size::MAX_POINTS]) -> Result<Size> {
        let size = self.files.with_board(index, |size, board| {
            planes::unpack(board, CellBytes::INT8, cells);
            size
        })?;
        let Some(frame) = wanted.filter(|&wanted| wanted != size) else { return Ok(size) };
        if self.frame.is_none() || size.width() > frame.width() || size.height() > frame.height() {
            return Err(Error::usage(format!(
                "the board at index {index} is {size} and the batch is {frame}; open the file with a pad_to that fits all"
            )));
        }
        cells[size.height() * frame.width()..frame.points()].fill(0);
        // The last row moves first, so that none is overwritten before it has moved.
        for row in (0..size.height()).rev() {
            cells.copy_within(row * size.width()..(row + 1) * size.width(), row * frame.width());
            cells[row * frame.width()..][size.width()..frame.width()].fill(0);
        }
        Ok(frame)
    }
}
