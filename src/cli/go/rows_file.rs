//! The flag that names a file of training rows.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::input::detect::Format;
use crate::output::{Destination, Guard};

#[derive(clap::Args)]
pub(super) struct RowsOutputArgs {
    /// Write the rows to FILE in KataGo's format; it is replaced only on success
    #[arg(short, long, value_name = "FILE.npz")]
    output: PathBuf,
}

impl RowsOutputArgs {
    pub fn open(&self, guard: &Guard) -> Result<Destination> {
        let destination = guard.open_in_format(Some(&self.output), Format::KataGo)?;
        if self.output.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("npz")) {
            return Err(Error::usage("training rows are written as .npz").in_file(self.output.display()));
        }
        Ok(destination)
    }
}
