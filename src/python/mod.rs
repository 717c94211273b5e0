//! The extension module `stonecount._native`. The package beside it is the public interface.
//!
//! Each function converts its arguments, releases the GIL and calls the library.

mod arrays;
mod boards;
mod counting;
#[cfg(feature = "go")]
mod evaluating;
mod finding;
mod leaders;
mod remote;
#[cfg(feature = "go")]
mod reviewing;
mod rows;
mod running;
mod sources;
mod splits;
mod summaries;
mod table;
#[cfg(feature = "go")]
mod training;
mod writing;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command.
#[pyfunction]
fn run_command(py: Python<'_>, args: Vec<OsString>) -> u8 {
    py.detach(|| crate::cli::main(args))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::boards::Packed;
    #[pymodule_export]
    use super::counting::count;
    #[cfg(feature = "go")]
    #[pymodule_export]
    use super::evaluating::{Network, evaluate};
    #[pymodule_export]
    use super::finding::{diagram, find};
    #[pymodule_export]
    use super::leaders::fill_leaders;
    #[cfg(feature = "go")]
    #[pymodule_export]
    use super::reviewing::review;
    #[pymodule_export]
    use super::rows::{games, rows};
    #[pymodule_export]
    use super::run_command;
    #[pymodule_export]
    use super::splits::{assemble, list_local, plan};
    #[pymodule_export]
    use super::summaries::{merge, summary};
    #[pymodule_export]
    use super::table::Table;
    #[cfg(feature = "go")]
    #[pymodule_export]
    use super::training::StoredGames;
    #[pymodule_export]
    use super::writing::write;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
