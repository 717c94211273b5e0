//! What readers hand to reports: runs of counted boards, and the faults between them.

use std::ops::Range;
use std::sync::Arc;

use crate::board::line::Line;
use crate::board::{Color, Counts, Sides, Size};
use crate::error::Error;

/// The counts of consecutive boards, and their planes if the run asked for them.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Boards {
    pub counts: Vec<Counts>,
    pub planes: Vec<u8>,
    /// The side to move, for as many of the first boards as it is recorded for.
    pub to_move: Vec<Option<Color>>,
}

impl Boards {
    pub fn with_capacity(boards: usize, size: Size, planes: bool) -> Boards {
        // Kernels write a little past the last plane.
        let plane_bytes = if planes { boards * size.board_bytes() + 512 } else { 0 };
        Boards { counts: Vec::with_capacity(boards), planes: Vec::with_capacity(plane_bytes), to_move: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.counts.clear();
        self.planes.clear();
        self.to_move.clear();
    }

    pub fn heap_bytes(&self) -> usize {
        self.counts.capacity() * size_of::<Counts>() + self.planes.capacity() + self.to_move.capacity()
    }
}

/// The names of the facts about a game that `--meta` adds.
pub(crate) const META_FIELDS: [&str; 7] =
    ["black_player", "white_player", "black_rank", "white_rank", "date", "komi", "result"];

/// The facts about a game, in the order of [`META_FIELDS`]. Komi is a decimal number.
pub(crate) type Meta = [Option<String>; META_FIELDS.len()];
pub(crate) const KOMI_FIELD: usize = 5;

/// The game that boards were replayed from.
#[derive(Clone, Debug, Default)]
pub(crate) struct GameTag {
    /// From 1 within its file.
    pub number: u64,
    pub meta: Option<Arc<Meta>>,
    pub line: Option<Arc<Line>>,
}

/// What consecutive boards have in common.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub file: Arc<str>,
    pub size: Size,
    pub sides: Sides,
    pub game: Option<GameTag>,
}

impl Origin {
    pub fn new(file: &Arc<str>, size: Size, sides: Sides) -> Origin {
        Origin { file: file.clone(), size, sides, game: None }
    }

    pub fn meta(&self) -> Option<&Meta> {
        self.game.as_ref()?.meta.as_deref()
    }

    pub fn line(&self) -> Option<&Line> {
        self.game.as_ref()?.line.as_deref()
    }

    fn continues(&self, earlier: &Origin) -> bool {
        let alike = Arc::ptr_eq(&self.file, &earlier.file) && self.size == earlier.size && self.sides == earlier.sides;
        alike && self.game.is_none()
    }

    fn text_bytes(&self) -> usize {
        self.file.len() + self.meta().map_or(0, |meta| 160 + meta.iter().flatten().map(String::len).sum::<usize>())
    }
}

/// How a fault bears on the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    /// Nothing is lost.
    Warning,
    /// One game is lost, and the command goes on.
    Skipped,
    /// The run stops here, unless it is to keep going.
    Damage,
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
    Fault(Fault),
}

/// A stretch of the input, read.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub entries: Vec<Entry>,
    boards: Boards,
    /// About the most that the batch takes in any output.
    output_bytes: usize,
    /// About what the entries own.
    text_bytes: usize,
}

/// Boards of one origin with consecutive case numbers and, in a game, consecutive moves.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    pub origin: &'a Origin,
    pub first_case: u64,
    /// The moves played before the first board.
    pub first_move: u64,
    pub counts: &'a [Counts],
    /// Empty unless the run asked for planes.
    pub planes: &'a [u8],
    /// May be shorter than `counts`.
    pub to_move: &'a [Option<Color>],
}

impl<'a> Run<'a> {
    /// Boards that have no case numbers yet.
    pub fn new(origin: &'a Origin, boards: &'a Boards) -> Self {
        Run {
            origin,
            first_case: 0,
            first_move: 0,
            counts: &boards.counts,
            planes: &boards.planes,
            to_move: &boards.to_move,
        }
    }

    pub fn len(&self) -> usize {
        self.counts.len()
    }

    /// The planes of one board.
    pub fn board(&self, index: usize) -> &'a [u8] {
        self.slice(index..index + 1).planes
    }

    /// The moves played before a board, if it is from a game.
    pub fn move_number(&self, index: usize) -> Option<u64> {
        self.origin.game.as_ref().map(|_| self.first_move + index as u64)
    }

    pub fn side_to_move(&self, index: usize) -> Option<Color> {
        self.to_move.get(index).copied().flatten()
    }

    /// Takes off the first `len` boards, which are of `size`.
    pub fn split_off_front(&mut self, len: usize, size: Size) -> Run<'a> {
        Run {
            counts: self.counts.split_off(..len).unwrap_or_default(),
            planes: self.planes.split_off(..len * size.board_bytes()).unwrap_or_default(),
            to_move: self.to_move.split_off(..len.min(self.to_move.len())).unwrap_or_default(),
            ..*self
        }
    }

    /// The board of that case number alone, if it is among these.
    #[cfg(feature = "go")]
    pub fn only(&self, case: u64) -> Option<Run<'a>> {
        let index = case.checked_sub(self.first_case).filter(|&index| index < self.len() as u64)? as usize;
        Some(self.slice(index..index + 1))
    }

    pub fn slice(&self, Range { start, end }: Range<usize>) -> Run<'a> {
        let board_bytes = self.origin.size.board_bytes();
        Run {
            origin: self.origin,
            first_case: self.first_case + start as u64,
            first_move: self.first_move + start as u64,
            counts: &self.counts[start..end],
            planes: self.planes.get(start * board_bytes..end * board_bytes).unwrap_or_default(),
            to_move: self.to_move.get(start..end.min(self.to_move.len())).unwrap_or_default(),
        }
    }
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

    fn is_full(&self) -> bool {
        self.output_bytes >= Batch::OUTPUT_BYTES
    }

    /// Adds the first boards of `run`, as many as fit, and returns the others.
    fn fill_from<'a>(&mut self, run: Run<'a>) -> Run<'a> {
        let (origin, boards) = (run.origin, &mut self.boards);
        let cost = (96 + origin.text_bytes()).max(if run.planes.is_empty() { 0 } else { origin.size.points() });
        let len = Batch::OUTPUT_BYTES.saturating_sub(self.output_bytes).div_ceil(cost).min(run.len());
        let Run { first_case, first_move, counts, planes, to_move, .. } = run.slice(0..len);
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
                self.text_bytes += origin.text_bytes() + origin.line().map_or(0, |line| size_of_val(&*line.steps));
                self.entries.push(Entry::Boards { origin: origin.clone(), len, first_case, first_move });
            }
        }
        Run { first_case: if first_case == 0 { 0 } else { first_case + len as u64 }, ..run.slice(len..run.len()) }
    }

    /// Takes in the boards of the batch that follows, if it has no faults and they fit.
    pub fn absorb(&mut self, next: &Batch) -> bool {
        let fits =
            self.output_bytes + next.output_bytes <= Batch::OUTPUT_BYTES && next.runs().count() == next.entries.len();
        if fits {
            // Such batches wait for long, so they should hold no spare room.
            self.boards.counts.reserve_exact(next.boards.counts.len());
            next.runs().for_each(|run| _ = self.fill_from(run));
        }
        fits
    }

    /// The number of boards.
    pub fn len(&self) -> u64 {
        self.runs().map(|run| run.len() as u64).sum()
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
