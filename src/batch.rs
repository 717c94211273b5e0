//! What readers hand to reports: runs of counted boards, and the faults between them.

use std::sync::Arc;

use crate::board::{Counts, Sides, Size};
use crate::error::Error;

/// The counts of consecutive boards, and their planes if the run asked for them.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Boards {
    pub counts: Vec<Counts>,
    pub planes: Vec<u8>,
}

impl Boards {
    pub fn with_capacity(boards: usize, size: Size, planes: bool) -> Boards {
        // Kernels write whole words, a little past the last plane.
        let plane_bytes = if planes { boards * size.board_bytes() + 512 } else { 0 };
        Boards { counts: Vec::with_capacity(boards), planes: Vec::with_capacity(plane_bytes) }
    }

    pub fn clear(&mut self) {
        self.counts.clear();
        self.planes.clear();
    }

    pub fn heap_bytes(&self) -> usize {
        self.counts.capacity() * size_of::<Counts>() + self.planes.capacity()
    }
}

/// What consecutive boards have in common.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub file: Arc<str>,
    pub size: Size,
    pub sides: Sides,
}

impl Origin {
    pub fn new(file: &Arc<str>, size: Size, sides: Sides) -> Origin {
        Origin { file: file.clone(), size, sides }
    }

    fn continues(&self, earlier: &Origin) -> bool {
        Arc::ptr_eq(&self.file, &earlier.file) && self.size == earlier.size && self.sides == earlier.sides
    }

    /// About the most that a board of this origin takes in any output.
    fn output_bytes(&self) -> usize {
        96 + self.file.len()
    }
}

/// How a fault bears on the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    /// The run stops here, unless it is to keep going.
    Damage,
    /// The run stops here.
    Fatal,
}

#[derive(Debug)]
pub(crate) struct Fault {
    pub error: Error,
    pub severity: Severity,
    /// The case numbers that the lost boards use up.
    pub lost: u64,
}

#[derive(Debug)]
pub(crate) enum Entry {
    /// `first_case` is filled in once all earlier boards are known.
    Boards {
        origin: Origin,
        len: usize,
        first_case: u64,
    },
    Fault(Fault),
}

/// A stretch of the input, read.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub entries: Vec<Entry>,
    pub boards: Boards,
    output_bytes: usize,
}

/// Boards of one origin with consecutive case numbers.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub origin: &'a Origin,
    pub first_case: u64,
    pub counts: &'a [Counts],
    /// Empty unless the run asked for planes.
    pub planes: &'a [u8],
}

impl Batch {
    /// A batch is closed at this much output, which bounds what formatting it can allocate.
    const OUTPUT_BYTES: usize = 1 << 20;

    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        let (mut counts, mut planes) = (&self.boards.counts[..], &self.boards.planes[..]);
        self.entries.iter().filter_map(move |entry| {
            let Entry::Boards { origin, len, first_case } = entry else { return None };
            Some(Run {
                origin,
                first_case: *first_case,
                counts: counts.split_off(..*len)?,
                planes: planes.split_off(..len * origin.size.board_bytes()).unwrap_or_default(),
            })
        })
    }

    /// The sides of the batch's boards, if it has any.
    pub fn sides(&self) -> Option<Sides> {
        self.runs().next().map(|run| run.origin.sides)
    }

    pub fn take_faults(&mut self) -> Vec<Fault> {
        let faults = self.entries.extract_if(.., |entry| matches!(entry, Entry::Fault(_)));
        faults.filter_map(|entry| if let Entry::Fault(fault) = entry { Some(fault) } else { None }).collect()
    }

    pub fn heap_bytes(&self) -> usize {
        // An entry may own a name or a message.
        self.boards.heap_bytes() + self.entries.len() * (size_of::<Entry>() + 256)
    }
}

/// Gathers a reader's results into batches of bounded size.
#[derive(Debug, Default)]
pub(crate) struct Collector {
    batches: Vec<Batch>,
}

impl Collector {
    /// Adds boards. `planes` is empty unless the run asked for planes.
    pub fn boards(&mut self, origin: &Origin, mut counts: &[Counts], mut planes: &[u8]) {
        let plane_bytes = planes.len().checked_div(counts.len()).unwrap_or(0);
        let cost = origin.output_bytes().max(4 * plane_bytes);
        while !counts.is_empty() {
            let batch = self.open_batch();
            let len = (Batch::OUTPUT_BYTES - batch.output_bytes).div_ceil(cost).min(counts.len());
            batch.output_bytes += len * cost;
            batch.boards.counts.extend_from_slice(&counts[..len]);
            batch.boards.planes.extend_from_slice(&planes[..len * plane_bytes]);
            (counts, planes) = (&counts[len..], &planes[len * plane_bytes..]);
            match batch.entries.last_mut() {
                Some(Entry::Boards { origin: last, len: last_len, .. }) if origin.continues(last) => *last_len += len,
                _ => batch.entries.push(Entry::Boards { origin: origin.clone(), len, first_case: 0 }),
            }
        }
    }

    pub fn fault(&mut self, error: Error, severity: Severity, lost: u64) {
        let batch = self.open_batch();
        batch.output_bytes += 512;
        batch.entries.push(Entry::Fault(Fault { error, severity, lost }));
    }

    /// Whether a task should hand its results on before it reads more.
    pub fn is_full(&self) -> bool {
        self.batches.len() > 2
    }

    pub fn take(&mut self) -> Vec<Batch> {
        std::mem::take(&mut self.batches)
    }

    fn open_batch(&mut self) -> &mut Batch {
        if self.batches.last().is_none_or(|batch| batch.output_bytes >= Batch::OUTPUT_BYTES) {
            self.batches.push(Batch::default());
        }
        let last = self.batches.len() - 1;
        &mut self.batches[last]
    }
}
