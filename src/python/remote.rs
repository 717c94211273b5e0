//! Files that Python reaches through fsspec.

use std::io::{self, Read};
use std::ops::Range;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyIterator;

use crate::error::Result;
use crate::input::Input;
use crate::splits::{Disk, FileRef, Storage};

/// Local paths, and for URLs a session of the `stonecount._storage.Remote` that the call was given.
#[derive(FromPyObject)]
pub(super) struct AnyStorage(#[pyo3(from_py_with = begin_session)] Py<PyAny>);

fn begin_session(remote: &Bound<'_, PyAny>) -> PyResult<Py<PyAny>> {
    Ok(remote.call_method0("session")?.unbind())
}

fn is_url(path: &str) -> bool {
    !Disk::holds(path)
}

/// Carries an exception through the library, to be raised again as it was.
fn raised(error: PyErr) -> io::Error {
    io::Error::other(error)
}

impl AnyStorage {
    fn ask<T: for<'a, 'py> FromPyObject<'a, 'py, Error = PyErr>>(&self, method: &str, url: &str) -> Result<T> {
        Ok(Python::attach(|py| self.0.bind(py).call_method1(method, (url,))?.extract()).map_err(raised)?)
    }
}

impl Storage for AnyStorage {
    fn stat(&self, path: &str) -> Result<(u64, String)> {
        if is_url(path) { self.ask("stat", path) } else { Disk.stat(path) }
    }

    fn read(&self, path: &str, range: Range<u64>) -> Result<Vec<u8>> {
        if !is_url(path) {
            return Disk.read(path, range);
        }
        let mut bytes = Vec::new();
        Download::new(self, path, range.start, Some(range.end)).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn has_ranges(&self, path: &str) -> Result<bool> {
        if is_url(path) { self.ask("has_ranges", path) } else { Disk.has_ranges(path) }
    }

    fn input<'a>(&'a self, file: &FileRef, range: Option<Range<u64>>) -> Input<'a> {
        if !is_url(&file.path) {
            return Disk.input(file, range);
        }
        // A length of 0 may only be unknown, so such a file is read until it ends.
        let whole = (0, Some(file.bytes).filter(|&bytes| bytes > 0));
        let (start, end) = range.map_or(whole, |range| (range.start, Some(range.end)));
        Input::reader(Download::new(self, &file.path, start, end))
    }
}

/// A range of a remote file. Nothing is requested before the first read.
struct Download<'a> {
    storage: &'a AnyStorage,
    url: String,
    /// Where the next chunk starts in the file.
    offset: u64,
    end: Option<u64>,
    chunks: Option<Py<PyIterator>>,
    chunk: Option<io::Cursor<PyBackedBytes>>,
}

impl<'a> Download<'a> {
    fn new(storage: &'a AnyStorage, url: &str, offset: u64, end: Option<u64>) -> Self {
        Download { storage, url: url.into(), offset, end, chunks: None, chunk: None }
    }

    fn next_chunk(&mut self, py: Python<'_>) -> PyResult<Option<PyBackedBytes>> {
        let mut chunks = match &self.chunks {
            Some(chunks) => chunks.bind(py).clone(),
            None if self.end == Some(self.offset) => return Ok(None),
            None => self.storage.0.bind(py).call_method1("chunks", (&self.url, self.offset, self.end))?.try_iter()?,
        };
        let chunk = chunks.next();
        self.chunks = Some(chunks.unbind());
        chunk.map(|chunk| Ok(chunk?.extract()?)).transpose()
    }
}

impl Read for Download<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let len = self.chunk.as_mut().map_or(Ok(0), |chunk| chunk.read(buffer))?;
            if len > 0 || buffer.is_empty() {
                return Ok(len);
            }
            self.chunk = Python::attach(|py| self.next_chunk(py)).map_err(raised)?.map(io::Cursor::new);
            self.offset += self.chunk.as_ref().map_or(0, |chunk| chunk.get_ref().len() as u64);
            let has_ended = self.chunk.is_none();
            if self.end.is_some_and(|end| self.offset > end || has_ended && self.offset < end) {
                return Err(io::Error::other("the file changed its length while it was being read"));
            } else if has_ended {
                return Ok(0);
            }
        }
    }
}
