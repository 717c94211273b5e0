//! Errors of temporary files.

use std::io;
use std::path::Path;

use crate::error::Error;

/// The name of an unfinished output starts with this, where it needs a name.
pub(crate) const TEMPORARY_PREFIX: &str = ".stonecount-";

/// Names the folder of a temporary file. `tempfile` adds the file's random name, which means nothing to the user.
pub(crate) fn scratch_error(error: impl Into<io::Error>, folder: &Path) -> Error {
    let error = error.into();
    let error = if error.get_ref().is_some() { error.kind().into() } else { error };
    Error::from(error).in_file(scratch_name(folder))
}

pub(crate) fn scratch_name(folder: &Path) -> String {
    format!("a temporary file in {}", folder.display())
}
