//! The bytes that a file is cut by, and the request for cutting them.

use std::ops::Range;

use super::storage::{FileRef, Storage};
use crate::error::Result;
use crate::input::Cancel;
use crate::settings::ReadSettings;

/// The bytes of a file, or of a compressed file after decompression.
pub(super) trait Content {
    fn read(&self, range: Range<u64>) -> Result<Vec<u8>>;

    /// For compressed content, returns the start of the first frame that lies `bytes` or more after the start of
    /// the frame that holds `offset`. A part must end at the first board from there on.
    fn next_frame_start(&self, _offset: u64, _bytes: u64) -> Option<u64> {
        None
    }
}

/// The bytes of a file as they are stored.
pub(super) struct Stored<'a>(pub &'a dyn Storage, pub &'a FileRef);

impl Content for Stored<'_> {
    fn read(&self, range: Range<u64>) -> Result<Vec<u8>> {
        self.0.read(&self.1.path, range)
    }
}

/// How one file is to be cut. The fields are those of the planner.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub settings: &'a ReadSettings,
    pub bytes: u64,
    pub scan: bool,
    pub check_headers: bool,
    pub cancel: &'a Cancel,
}
