//! What is known about frames before they are decompressed.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// What must be known of a file to decompress frames from its middle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Framing {
    Zstd,
    Gzip,
    Bzip2,
    /// The blocks of an xz stream do not say what kind of checksum they have.
    Xz {
        check: u8,
    },
}

/// One frame, or several in a row.
#[cfg(feature = "compression")]
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Frame {
    /// The compressed bytes.
    pub stored: Range<u64>,
    /// The length after decompression, or an estimate of it.
    pub content_bytes: u64,
    /// Whether the file records `content_bytes`.
    pub is_exact: bool,
}

/// The frames that one split reads. Its first board begins within the first of them, and its last
/// board may end in the frames after them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FrameRange {
    pub framing: Framing,
    pub stored: Range<u64>,
    /// What `stored` must decompress to.
    pub content_bytes: u64,
    /// The bytes at the start of the content that belong to the split before.
    pub skip: u64,
    /// The end of the frame after `stored`, and how much of its content belongs to this split.
    pub next_frame_end: u64,
    pub overhang: u64,
}

impl FrameRange {
    /// Returns whether the fields fit together. No number may reach `max`.
    pub fn is_sound(&self, max: u64) -> bool {
        [self.stored.start, self.stored.end, self.next_frame_end, max].is_sorted()
            && [self.skip, self.content_bytes, max].is_sorted()
            && self.overhang < max
    }
}
