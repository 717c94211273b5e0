//! Gives boards their case numbers, and finds the fault that ends the run.

use super::duplicates::Duplicates;
use crate::batch::{Batch, Entry, Fault, Origin, Severity};
use crate::board::Sides;
use crate::error::{Error, Result};
use crate::settings::{OnError, ReadSettings};

pub(crate) struct Numbering {
    next_case: u64,
    on_error: OnError,
    mixed_sides: bool,
    sides: Option<Sides>,
    duplicates: Option<Duplicates>,
}

impl Numbering {
    pub fn new(settings: &ReadSettings) -> Numbering {
        Numbering {
            next_case: settings.cases_before + 1,
            on_error: settings.on_error,
            mixed_sides: settings.needs.mixed_sides,
            sides: None,
            duplicates: settings.needs.duplicates.then(Duplicates::default),
        }
    }

    /// Numbers the next batch. If a fault in it ends the run, cuts the batch off there and returns the fault.
    pub fn number(&mut self, batch: &mut Batch) -> Option<Error> {
        if let Err(error) = self.find_duplicates(batch) {
            batch.entries.clear();
            return Some(error);
        }
        let end = batch.entries.iter_mut().position(|entry| !self.passes(entry))?;
        batch.entries.truncate(end + 1);
        match batch.entries.pop()? {
            Entry::Fault(fault) => Some(fault.error),
            Entry::Boards { origin, .. } => Some(origin.sides.refuse_after(self.sides?).in_file(&origin.file)),
            Entry::Alternations { origin: Origin { file, .. }, .. } | Entry::Unwanted { file, .. } => {
                Some(Sides::Colors.refuse_after(self.sides?).in_file(file))
            }
            Entry::PointTotals(_) => None,
        }
    }

    /// Tells each game that the batch announces which earlier one it duplicates, if the run asks for that.
    fn find_duplicates(&mut self, batch: &Batch) -> Result<()> {
        let Some(duplicates) = &mut self.duplicates else { return Ok(()) };
        for record in batch.runs().filter(|run| run.len() == 0).filter_map(|run| run.origin.record()) {
            if let Some(first) = duplicates.add(record.fingerprint())? {
                record.derived.duplicate_of.get_or_init(|| first);
            }
        }
        Ok(())
    }

    /// Returns whether boards of these sides may be in the run.
    fn add_boards(&mut self, len: usize, sides: Sides) -> bool {
        self.next_case += len as u64;
        *self.sides.get_or_insert(sides) == sides || self.mixed_sides
    }

    fn passes(&mut self, entry: &mut Entry) -> bool {
        match entry {
            Entry::Boards { origin, len, first_case, .. } => {
                *first_case = self.next_case;
                self.add_boards(*len, origin.sides)
            }
            Entry::Alternations { len, .. } | Entry::Unwanted { len, .. } => self.add_boards(*len, Sides::Colors),
            Entry::PointTotals(_) => true,
            Entry::Fault(Fault { error, severity, lost }) => {
                error.set_case(self.next_case);
                self.next_case += *lost;
                match severity {
                    Severity::Note | Severity::Warning => true,
                    Severity::Skipped => self.on_error >= OnError::SkipGames,
                    Severity::Damage => self.on_error == OnError::KeepGoing,
                }
            }
        }
    }
}
