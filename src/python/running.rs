//! Long calls: off the GIL, open to Ctrl-C, and with errors and warnings as Python has them.

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::error::{Error, ErrorKind, Interface, Result};
use crate::pipeline::lock;
use crate::{Cancel, Observer, Scan, Severity};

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

/// Gathers what a call has to say besides its result.
#[derive(Default)]
pub(super) struct Remarks(Mutex<Said>);

#[derive(Default)]
struct Said {
    warnings: Vec<String>,
    unreported: u64,
    notes: Vec<String>,
}

impl Observer for Remarks {
    fn report(&self, severity: Severity, message: &Error) {
        let mut said = lock(&self.0);
        match severity {
            Severity::Note => said.notes.push(message.text_for(Interface::Python)),
            _ if said.warnings.len() < MAX_WARNINGS => said.warnings.push(message.text_for(Interface::Python)),
            _ => said.unreported += 1,
        }
    }
}

impl Remarks {
    /// Runs a job of `scan` as [`interruptible`] does, and passes on what was said.
    pub fn run<'a, T: Send>(
        &'a self,
        py: Python<'_>,
        scan: Scan<'a>,
        job: impl FnOnce(&Scan<'a>) -> Result<T> + Send,
    ) -> PyResult<T> {
        let result = interruptible(py, |cancel| job(&scan.observer(self).cancelled_by(cancel)));
        let Said { mut warnings, unreported, notes } = std::mem::take(&mut *lock(&self.0));
        warnings.extend((unreported > 0).then(|| format!("and {unreported} more")));
        // The warnings may explain an error, which still comes first if they are raised too.
        let reported = py.import("stonecount._errors")?.call_method1("report", (warnings, notes));
        result.and_then(|value| reported.map(|_| value))
    }
}
