//! What readers hand to outputs: runs of counted boards, and the faults between them.

mod alternation;
mod origin;
mod point_totals;
mod run;

use std::sync::Arc;

pub(crate) use alternation::Alternation;
pub(crate) use origin::{GameTag, Origin};
pub(crate) use point_totals::PointTotals;
pub(crate) use run::{Boards, Run};

use crate::board::Sides;
use crate::error::Error;

/// How grave a thing is that a run reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// Nothing is wrong, as when a folder has files without boards.
    Note,
    /// Something is doubtful, but nothing is lost.
    Warning,
    /// One game has no results.
    Skipped,
    /// A part of an input could not be read.
    Damage,
}

impl Severity {
    /// Whether results are missing.
    pub fn is_error(self) -> bool {
        matches!(self, Severity::Skipped | Severity::Damage)
    }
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
        first_move: u64,
    },
    /// `len` boards of black and white stones. Only a run that needs `totals_only` has these. Unless it needs
    /// `totals_by_game`, they are of many games, and the origin only names their file.
    Alternations {
        origin: Origin,
        len: usize,
        alternations: Box<[Alternation]>,
    },
    /// Boards of games that no condition can accept. They are not replayed, and only use up their case numbers.
    Unwanted {
        file: Arc<str>,
        len: usize,
    },
    /// The sums of the planes of boards that come without them. Only a run that needs `point_totals_only` has these.
    PointTotals(Box<PointTotals>),
    Fault(Fault),
}

/// The boards and faults of one part of the input.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub entries: Vec<Entry>,
    boards: Boards,
    /// An estimate of the most bytes that the batch takes in any output format.
    output_bytes: usize,
    /// An estimate of the heap memory of the entries.
    text_bytes: usize,
}

impl Batch {
    /// A batch is closed at this much output, which bounds what formatting it can allocate.
    const OUTPUT_BYTES: usize = 1 << 20;

    pub fn runs(&self) -> impl Iterator<Item = Run<'_>> {
        let mut rest = None;
        self.entries.iter().filter_map(move |entry| {
            let &Entry::Boards { ref origin, len, first_case, first_move } = entry else { return None };
            let rest = rest.get_or_insert_with(|| Run::new(origin, &self.boards));
            Some(Run { origin, first_case, first_move, ..rest.split_off_front(len, origin.size) })
        })
    }

    pub fn alternations(&self) -> impl Iterator<Item = (&Origin, &[Alternation])> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Alternations { origin, alternations, .. } => Some((origin, &**alternations)),
            _ => None,
        })
    }

    pub fn point_totals(&self) -> impl Iterator<Item = &PointTotals> {
        self.entries
            .iter()
            .filter_map(|entry| if let Entry::PointTotals(totals) = entry { Some(&**totals) } else { None })
    }

    fn is_full(&self) -> bool {
        self.output_bytes >= Batch::OUTPUT_BYTES
    }

    /// The output that each board of `run` is taken to make.
    fn cost(run: &Run) -> usize {
        (96 + run.origin.text_bytes()).max(if run.planes.is_empty() { 0 } else { run.origin.size.points() })
    }

    /// Adds the first boards of `run`, as many as fit, and returns the others.
    fn fill_from<'a>(&mut self, run: Run<'a>) -> Run<'a> {
        let len = Batch::OUTPUT_BYTES.saturating_sub(self.output_bytes).div_ceil(Batch::cost(&run)).min(run.len());
        self.push(run.slice(0..len));
        Run {
            first_case: if run.first_case == 0 { 0 } else { run.first_case + len as u64 },
            ..run.slice(len..run.len())
        }
    }

    /// Adds all of `run`, however full the batch is.
    pub fn push(&mut self, run: Run) {
        let (cost, len, boards) = (Batch::cost(&run), run.len(), &mut self.boards);
        let Run { origin, first_case, first_move, counts, planes, to_move } = run;
        if !to_move.is_empty() {
            boards.to_move.resize(boards.counts.len(), None);
            boards.to_move.extend_from_slice(to_move);
        }
        if boards.planes.is_empty() && len > 64 {
            // Growing step by step would copy the planes several times.
            boards.planes.reserve(planes.len() / len * Batch::OUTPUT_BYTES.div_ceil(cost));
        }
        boards.counts.extend_from_slice(counts);
        boards.planes.extend_from_slice(planes);
        self.output_bytes += len * cost;
        match self.entries.last_mut() {
            // Boards that have case numbers need not follow each other.
            Some(Entry::Boards { origin: last, len: last_len, .. }) if first_case == 0 && origin.continues(last) => {
                *last_len += len
            }
            _ => {
                self.text_bytes +=
                    origin.text_bytes() + origin.record().map_or(0, |record| size_of_val(&*record.steps));
                self.entries.push(Entry::Boards { origin: origin.clone(), len, first_case, first_move });
            }
        }
    }

    /// Takes in the boards of the batch that follows, if it has no faults and they fit.
    pub fn absorb(&mut self, next: &Batch) -> bool {
        let fits =
            self.output_bytes + next.output_bytes <= Batch::OUTPUT_BYTES && next.runs().count() == next.entries.len();
        if fits {
            // Merged batches wait long in the queue, so they should have no unused capacity.
            self.boards.counts.reserve_exact(next.boards.counts.len());
            next.runs().for_each(|run| _ = self.fill_from(run));
        }
        fits
    }

    /// The number of boards.
    pub fn len(&self) -> u64 {
        let len = |entry: &Entry| match entry {
            Entry::Boards { len, .. } | Entry::Alternations { len, .. } => *len as u64,
            Entry::Unwanted { .. } | Entry::PointTotals(_) | Entry::Fault(_) => 0,
        };
        self.entries.iter().map(len).sum()
    }

    /// The number of boards, with those that were not wanted.
    pub fn cases(&self) -> u64 {
        let unwanted = |entry: &Entry| if let Entry::Unwanted { len, .. } = entry { *len as u64 } else { 0 };
        self.len() + self.entries.iter().map(unwanted).sum::<u64>()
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
        self.boards.heap_bytes() + self.entries.capacity() * size_of::<Entry>() + self.text_bytes
    }
}

/// Gathers a reader's results into batches of bounded size.
#[derive(Debug, Default)]
pub(crate) struct Collector {
    batches: Vec<Batch>,
}

impl Collector {
    pub fn push(&mut self, mut run: Run) {
        while run.len() > 0 {
            run = self.open_batch().fill_from(run);
        }
    }

    pub fn push_alternations(&mut self, origin: Origin, alternations: &[Alternation]) {
        let (len, batch) =
            (alternations.iter().map(|alternation| usize::from(alternation.len)).sum(), self.open_batch());
        batch.output_bytes += size_of_val(alternations) + size_of::<Entry>() + origin.text_bytes();
        batch.text_bytes += size_of_val(alternations) + origin.text_bytes();
        batch.entries.push(Entry::Alternations { origin, len, alternations: alternations.into() });
    }

    /// Passes the boards of a game that is not wanted.
    pub fn pass(&mut self, file: &Arc<str>, boards: usize) {
        let entries = &mut self.open_batch().entries;
        match entries.last_mut() {
            Some(Entry::Unwanted { len, .. }) => *len += boards,
            _ => entries.push(Entry::Unwanted { file: file.clone(), len: boards }),
        }
    }

    pub fn push_point_totals(&mut self, totals: PointTotals) {
        let batch = self.open_batch();
        batch.text_bytes += size_of_val(&*totals.stones);
        batch.entries.push(Entry::PointTotals(totals.into()));
    }

    /// Adds a run of no boards, which says that a game begins.
    pub fn announce(&mut self, origin: &Origin) {
        let batch = self.open_batch();
        batch.output_bytes += origin.text_bytes() + origin.record().map_or(0, |record| size_of_val(&*record.steps));
        batch.fill_from(Run::new(origin, &Boards::default()));
    }

    /// Adds the batches of another collector, without copying their boards.
    pub fn append(&mut self, mut other: Collector) {
        self.batches.append(&mut other.batches);
    }

    pub fn heap_bytes(&self) -> usize {
        self.batches.iter().map(Batch::heap_bytes).sum()
    }

    pub fn fault(&mut self, error: Error, severity: Severity, lost: u64) {
        let batch = self.open_batch();
        batch.output_bytes += 512;
        batch.text_bytes += 512;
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
        if self.batches.last().is_none_or(Batch::is_full) {
            self.batches.push(Batch::default());
        }
        let last = self.batches.len() - 1;
        &mut self.batches[last]
    }
}
