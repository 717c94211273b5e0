//! Files that Python reaches through fsspec.

use std::io::{self, Read};
use std::ops::Range;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::error::{Error, Result};
use crate::input::Input;
use crate::splits::{Disk, FileRef, Storage};

/// What one request to an object store asks for.
const REQUEST_BYTES: u64 = 16 << 20;

/// Local paths, and for URLs a `stonecount._storage.Remote`.
#[derive(FromPyObject)]
pub(super) struct AnyStorage(Py<PyAny>);

fn is_url(path: &str) -> bool {
    !path.starts_with('/')
}

/// Carries an exception through the library, to be raised again as it was.
fn raised(error: PyErr) -> Error {
    io::Error::other(error).into()
}

impl Storage for AnyStorage {
    fn stat(&self, path: &str) -> Result<(u64, String)> {
        if !is_url(path) {
            return Disk.stat(path);
        }
        Python::attach(|py| self.0.bind(py).call_method1("stat", (path,))?.extract()).map_err(raised)
    }

    fn read(&self, path: &str, range: Range<u64>) -> Result<Vec<u8>> {
        if !is_url(path) {
            return Disk.read(path, range);
        }
        let fetch = |py: Python<'_>| {
            Ok(self
                .0
                .bind(py)
                .call_method1("read", (path, range.start, range.end))?
                .extract::<PyBackedBytes>()?
                .to_vec())
        };
        let bytes = if range.is_empty() { Vec::new() } else { Python::attach(fetch).map_err(raised)? };
        if bytes.len() as u64 != range.end - range.start {
            return Err(io::Error::other("the file changed its length while it was being read").into());
        }
        Ok(bytes)
    }

    fn input<'a>(&'a self, file: &FileRef, range: Option<Range<u64>>) -> Input<'a> {
        if !is_url(&file.path) {
            return Disk.input(file, range);
        }
        Input::reader(Download {
            storage: self,
            path: file.path.clone(),
            rest: range.unwrap_or(0..file.bytes),
            held: io::Cursor::default(),
        })
    }
}

struct Download<'a> {
    storage: &'a AnyStorage,
    path: String,
    rest: Range<u64>,
    held: io::Cursor<Vec<u8>>,
}

impl Read for Download<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.held.position() == self.held.get_ref().len() as u64 {
            let end = self.rest.end.min(self.rest.start + REQUEST_BYTES);
            self.held = io::Cursor::new(self.storage.read(&self.path, self.rest.start..end)?);
            self.rest.start = end;
        }
        self.held.read(buffer)
    }
}
