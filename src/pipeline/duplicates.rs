//! Finds the earlier game that a game duplicates.

use std::collections::HashMap;

use crate::error::{Error, Result};

/// Numbers the games of a run, and remembers the first row of each fingerprint.
#[derive(Default)]
pub(super) struct Duplicates {
    rows: u64,
    /// A `u128` would be padded to 32 bytes beside its row.
    first_rows: HashMap<[u8; 16], u64>,
}

impl Duplicates {
    /// Takes the next game. Returns the row, from 1, of the first game that it duplicates.
    pub(super) fn add(&mut self, fingerprint: Option<u128>) -> Result<Option<u64>> {
        self.rows += 1;
        let Some(fingerprint) = fingerprint else { return Ok(None) };
        self.first_rows.try_reserve(1).map_err(|_| {
            Error::usage("out of memory: finding duplicates takes up to 90 bytes for each distinct game")
        })?;
        let first = *self.first_rows.entry(fingerprint.to_le_bytes()).or_insert(self.rows);
        Ok((first != self.rows).then_some(first))
    }
}
