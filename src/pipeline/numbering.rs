//! Gives boards their case numbers, and finds the fault that ends the run.

use crate::batch::{Batch, Entry, Severity};
use crate::error::Error;

pub(crate) struct Numbering {
    next_case: u64,
    keep_going: bool,
}

impl Numbering {
    pub fn new(first_case: u64, keep_going: bool) -> Numbering {
        Numbering { next_case: first_case, keep_going }
    }

    /// Numbers the next batch. If a fault in it ends the run, cuts the batch off there and returns the fault.
    pub fn number(&mut self, batch: &mut Batch) -> Option<Error> {
        let end = batch.entries.iter_mut().position(|entry| match entry {
            Entry::Boards { len, first_case, .. } => {
                *first_case = self.next_case;
                self.next_case += *len as u64;
                false
            }
            Entry::Fault(fault) => {
                fault.error.set_case(self.next_case);
                self.next_case += fault.lost;
                fault.severity == Severity::Fatal || fault.severity == Severity::Damage && !self.keep_going
            }
        })?;
        batch.entries.truncate(end + 1);
        match batch.entries.pop() {
            Some(Entry::Fault(fault)) => Some(fault.error),
            _ => None,
        }
    }
}
