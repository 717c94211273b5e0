//! What a scan tells its caller while it runs.

use crate::batch::Severity;
use crate::error::Error;

/// Receives what a [`Scan`](crate::Scan) has to say besides its results. The library itself prints nothing.
///
/// A closure that takes a [`Severity`] and an [`Error`] is one.
pub trait Observer: Sync {
    /// Receives a note, a warning, or an error that the scan goes past.
    fn report(&self, severity: Severity, message: &Error);

    /// Says that a pass over the data starts, and how many bytes it has if that is known.
    fn begin(&self, _total_bytes: Option<u64>) {}

    /// Says how many bytes of that pass are read.
    fn advance(&self, _bytes: u64) {}

    /// Says that the pass is over.
    fn end(&self) {}
}

impl<F: Fn(Severity, &Error) + Sync> Observer for F {
    fn report(&self, severity: Severity, message: &Error) {
        self(severity, message)
    }
}

/// The observer of a scan that was given none.
pub(super) fn ignore(_: Severity, _: &Error) {}
