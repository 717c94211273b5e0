//! Long calls: off the GIL, open to Ctrl-C, and with errors and warnings as Python has them.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use super::sources::Job;
use crate::batch::{Batch, Severity};
use crate::error::{Error, ErrorKind, Interface, Result};
use crate::input::{Cancel, Context, Input};
use crate::pipeline::{Flow, Piece, WithFaults};
use crate::settings::Options;

const MAX_WARNINGS: usize = 100;

impl From<Error> for PyErr {
    fn from(error: Error) -> PyErr {
        Python::attach(|py| {
            let cause = error.io_error();
            if let Some(raised) = cause.and_then(|cause| cause.get_ref()?.downcast_ref::<PyErr>()) {
                return raised.clone_ref(py);
            }
            let class = match (error.kind(), cause.and_then(std::io::Error::raw_os_error)) {
                (ErrorKind::Data, _) => "DataError",
                (ErrorKind::Usage, _) => "UsageError",
                // With a number, `OSError` picks its subclass, such as `FileNotFoundError`.
                (_, Some(number)) => {
                    return PyOSError::new_err((
                        number,
                        std::io::Error::from_raw_os_error(number).to_string(),
                        error.file().map(str::to_owned),
                        // On Windows this is the system's code, which takes the place of the first.
                        number,
                    ));
                }
                (_, None) => return PyOSError::new_err(error.to_string()),
            };
            let position = (
                error.text_for(Interface::Python),
                error.file(),
                error.line(),
                error.column(),
                error.board(),
                error.game(),
                error.move_number(),
            );
            let made = py.import("stonecount._errors").and_then(|module| module.call_method1(class, position));
            made.map_or_else(|failure| failure, PyErr::from_value)
        })
    }
}

/// Runs `work` on another thread, while this one watches for signals.
pub(super) fn interruptible<T: Send>(py: Python<'_>, work: impl FnOnce(&Cancel) -> Result<T> + Send) -> PyResult<T> {
    py.detach(|| {
        let (cancel, (sender, receiver)) = (Cancel::default(), mpsc::channel());
        std::thread::scope(|scope| {
            let cancel = &cancel;
            std::thread::Builder::new().spawn_scoped(scope, move || sender.send(work(cancel)).is_ok())?;
            loop {
                match receiver.recv_timeout(Duration::from_millis(20)) {
                    Ok(result) => return Ok(result?),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals()).inspect_err(|_| cancel.request())?
                    }
                    // The scope raises the thread's panic again.
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(PyOSError::new_err("the counting thread failed"));
                    }
                }
            }
        })
    })
}

/// What a run has to say besides its result.
#[derive(Default)]
pub(super) struct Remarks {
    warnings: Vec<String>,
    unreported: u64,
    skipped_files: Option<String>,
    pub skipped_games: u64,
    pub has_data: bool,
}

impl Remarks {
    pub fn of(warning: Option<Error>) -> Remarks {
        Remarks { warnings: warning.iter().map(Error::to_string).collect(), ..Remarks::default() }
    }

    pub fn warn(&mut self, warning: &Error) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning.text_for(Interface::Python))
        } else {
            self.unreported += 1
        }
    }

    /// Runs the pipeline and keeps the faults that it passes.
    pub fn run<P: Piece>(
        &mut self,
        options: Options,
        cancel: &Cancel,
        inputs: Vec<Input>,
        render: &(dyn Fn(Batch) -> P + Sync),
        write: &mut (dyn FnMut(P) -> Flow + Send),
    ) -> Result<()> {
        let context = Context::with_cancel(options, cancel);
        context.run(inputs, &|batch| WithFaults::render(batch, render), &mut |WithFaults(piece, faults)| {
            for fault in faults {
                self.skipped_games += u64::from(fault.severity == Severity::Skipped);
                self.warn(&fault.error);
            }
            write(piece)
        })?;
        let inventory = context.inventory();
        (self.skipped_files, self.has_data) = (inventory.skipped_line(), inventory.has_data());
        Ok(())
    }

    pub fn report(mut self, py: Python<'_>) -> PyResult<()> {
        self.warnings.extend((self.unreported > 0).then(|| format!("and {} more", self.unreported)));
        py.import("stonecount._errors")?.call_method1("report", (self.warnings, self.skipped_files)).map(drop)
    }
}

impl Job<'_> {
    pub fn run<P: Piece>(
        self,
        cancel: &Cancel,
        render: &(dyn Fn(Batch) -> P + Sync),
        write: &mut (dyn FnMut(P) -> Flow + Send),
    ) -> Result<Remarks> {
        let mut remarks = Remarks::default();
        match (remarks.run(self.options, cancel, self.inputs, render, write), self.split) {
            (Ok(()), _) => Ok(remarks),
            (Err(error), Some(split)) => Err(split.explain(error)),
            (Err(error), None) => Err(error),
        }
    }
}
