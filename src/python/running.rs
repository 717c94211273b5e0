//! Long calls: off the GIL, open to Ctrl-C, and with errors and warnings as Python has them.

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::error::{Error, ErrorKind, Interface, Result, Topic};
use crate::pipeline::lock;
use crate::{Cancel, Observer, Scan, Severity};

/// The lines of a warning: few for doubts, and more for the errors that were passed.
const DOUBTS_SHOWN: usize = 3;
const ERRORS_SHOWN: usize = 100;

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
    warnings: Vec<Warning>,
    notes: Vec<String>,
}

/// All that is said of one kind.
struct Warning {
    kind: (Severity, Option<Topic>),
    lines: Vec<String>,
    unreported: u64,
}

impl Warning {
    fn text(mut self) -> String {
        let more =
            |topic: Option<Topic>, count| topic.map_or(format!("and {count} more"), |topic| topic.and_more(count));
        self.lines.extend((self.unreported > 0).then(|| more(self.kind.1, self.unreported)));
        self.lines.join("\n")
    }
}

impl Observer for Remarks {
    fn report(&self, severity: Severity, message: &Error) {
        let mut said = lock(&self.0);
        let (kind, text) = ((severity, message.topic()), || message.text_for(Interface::Python));
        let shown = if severity.is_error() { ERRORS_SHOWN } else { DOUBTS_SHOWN };
        // A warning without a topic is given once in a run, and so is a kind of its own.
        let is_repeated = severity.is_error() || kind.1.is_some();
        match said.warnings.iter_mut().find(|warning| is_repeated && warning.kind == kind) {
            Some(warning) if warning.lines.len() < shown => warning.lines.push(text()),
            Some(warning) => warning.unreported += 1,
            None if severity == Severity::Note => said.notes.push(text()),
            None => said.warnings.push(Warning { kind, lines: vec![text()], unreported: 0 }),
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
        self.run_with(py, scan, |scan| job(&scan))
    }

    /// The same for a job that uses the scan up.
    pub fn run_with<'a, T: Send>(
        &'a self,
        py: Python<'_>,
        scan: Scan<'a>,
        job: impl FnOnce(Scan<'a>) -> Result<T> + Send,
    ) -> PyResult<T> {
        let result = interruptible(py, |cancel| job(scan.observer(self).cancelled_by(cancel)));
        let Said { warnings, notes } = std::mem::take(&mut *lock(&self.0));
        let warnings: Vec<_> = warnings.into_iter().map(Warning::text).collect();
        // The warnings may explain an error, which still comes first if they are raised too.
        let reported = py.import("stonecount._errors")?.call_method1("report", (warnings, notes));
        result.and_then(|value| reported.map(|_| value))
    }
}
