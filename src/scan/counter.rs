//! The settings for reading, and the shortest ways to counts and boards.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use super::Scan;
use crate::batch::Run;
use crate::board::{Board, Color, Counts, Sides, Size, Totals};
use crate::error::Result;
use crate::input::{Cancel, Input};
use crate::kernels::Kernel;
use crate::pipeline::CONTINUE;
use crate::settings::{ArrayLayout, Needs, PlaneAxis, Positions, ReadSettings, Symbols};
use crate::splits::{Disk, Planner, Split, SplitSummary};

/// The counts of each board of a file's content.
pub fn count_slice(bytes: &[u8]) -> Result<Vec<Counts>> {
    Counter::new().counts([Input::bytes(bytes)])
}

/// The counts of each board of a stream.
pub fn count_reader(reader: impl Read + Send) -> Result<Vec<Counts>> {
    Counter::new().counts([Input::reader(reader)])
}

/// The counts of each board of a file.
pub fn count_path(path: impl AsRef<Path>) -> Result<Vec<Counts>> {
    Counter::new().counts([Input::path(path.as_ref())])
}

/// The settings for reading, apart from any input. [`scan`](Self::scan) joins the two, for the jobs that go beyond
/// counting.
///
/// Several inputs are one run of cases, and the first error ends it, even one in a single game.
/// Boards of colours and boards of movers cannot be in one run.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Counter {
    pub(crate) settings: ReadSettings,
}

impl Counter {
    /// All cores, the fastest kernel, and memory-mapped files.
    pub fn new() -> Counter {
        Counter::default()
    }

    /// Sets the number of threads. 0 stands for all cores.
    pub fn threads(mut self, threads: usize) -> Counter {
        self.settings.threads = threads;
        self
    }

    /// Forces a kernel.
    pub fn kernel(mut self, kernel: Kernel) -> Counter {
        self.settings.kernel = kernel;
        self
    }

    /// Sets whether files may be mapped. They are read anyway where that is faster.
    pub fn mmap(mut self, mmap: bool) -> Counter {
        self.settings.no_mmap = !mmap;
        self
    }

    /// Sets the side of the boards in text, from 5 to 25, instead of finding it from the rows.
    pub fn size(mut self, side: usize) -> Counter {
        self.settings.side = Some(side);
        self
    }

    /// Sets the symbols of text and the values of arrays, instead of finding them from the content.
    pub fn symbols(mut self, symbols: Symbols) -> Counter {
        self.settings.symbols = Some(symbols);
        self
    }

    /// Names the column of a table that holds its boards, if that is not `board`.
    pub fn column(mut self, name: &str) -> Counter {
        self.settings.column = Some(name.into());
        self
    }

    /// Sets which positions of a game become boards.
    pub fn positions(mut self, positions: Positions) -> Counter {
        self.settings.set_positions(positions);
        self
    }

    /// Reads only the array of this name from each `.npz`.
    pub fn array(mut self, name: &str) -> Counter {
        self.settings.array_name = Some(name.into());
        self
    }

    /// Names the convention that arrays follow.
    pub fn layout(mut self, layout: ArrayLayout) -> Counter {
        self.settings.arrays.layout = Some(layout);
        self
    }

    /// Describes any other stack of planes: the two that hold the stones, and what they stand for.
    pub fn planes(mut self, planes: [usize; 2], sides: Sides) -> Counter {
        (self.settings.arrays.planes, self.settings.arrays.sides) = (Some(planes), Some(sides));
        self
    }

    /// Says what 1 and -1 stand for in arrays of plain boards.
    pub fn sides(mut self, sides: Sides) -> Counter {
        self.settings.arrays.sides = Some(sides);
        self
    }

    /// Names a plane that is all ones when `color` is to move.
    pub fn color_plane(mut self, plane: usize, color: Color) -> Counter {
        self.settings.arrays.color_plane = Some((plane, color));
        self
    }

    /// Says where the planes are among an array's axes, if its shape does not.
    pub fn plane_axis(mut self, axis: PlaneAxis) -> Counter {
        self.settings.arrays.plane_axis = Some(axis);
        self
    }

    /// Sets how much of the input a thread takes at a time, up to 64 MiB. The default suits the input.
    pub fn chunk_bytes(mut self, bytes: usize) -> Counter {
        self.settings.chunk_bytes = Some(bytes.clamp(1, 64 << 20));
        self
    }

    /// Returns a scan of these paths or [`Input`]s with these settings.
    pub fn scan<'a>(&self, inputs: impl IntoIterator<Item = impl Into<Input<'a>>>) -> Scan<'a> {
        Scan { settings: self.settings.clone(), ..Scan::new(inputs) }
    }

    /// The counts of each board, at four bytes a board.
    pub fn counts<'a>(&self, inputs: impl IntoIterator<Item = Input<'a>>) -> Result<Vec<Counts>> {
        let mut counts = Vec::new();
        self.scan(inputs).for_each_run(Needs::default(), &mut |run| {
            counts.extend_from_slice(run.counts);
            CONTINUE
        })?;
        Ok(counts)
    }

    /// The sums over all boards.
    pub fn totals<'a>(&self, inputs: impl IntoIterator<Item = Input<'a>>) -> Result<Totals> {
        Ok(self.scan(inputs).summary()?.totals())
    }

    /// Visits each case in order, until `visit` breaks. Cases before an error are visited.
    pub fn for_each<'a>(
        &self,
        inputs: impl IntoIterator<Item = Input<'a>>,
        visit: impl FnMut(Case) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        self.scan(inputs).for_each_case(Needs::default(), visit)
    }

    /// As [`for_each`](Self::for_each), with each case's board.
    pub fn for_each_board<'a>(
        &self,
        inputs: impl IntoIterator<Item = Input<'a>>,
        visit: impl FnMut(Case, Board) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        self.scan(inputs).boards(visit)
    }

    /// Cuts files and folders into splits of about `bytes`, each of which another machine can count.
    pub fn splits(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>, bytes: u64) -> Result<Vec<Split>> {
        self.planner(bytes).splits(paths.into_iter().flat_map(|path| Disk::list(path.as_ref())))?.collect()
    }

    /// A planner of numbered splits of local files.
    pub(crate) fn planner(&self, bytes: u64) -> Planner<'static> {
        let (settings, bytes, cancel) = (self.settings.clone(), bytes.max(1), Cancel::default());
        Planner { storage: &Disk, settings, bytes, numbered: true, scan: false, check_headers: true, cancel }
    }

    /// Counts one split, for [`SplitSummary::merge`].
    pub fn summarize_split(&self, split: &Split) -> Result<SplitSummary> {
        self.scan(None::<Input>).split(split.clone()).summarize_split(&[], false)
    }

    /// As [`for_each`](Self::for_each), over one split. Cases have their numbers in the whole run.
    pub fn for_each_in_split(&self, split: &Split, visit: impl FnMut(Case) -> ControlFlow<()> + Send) -> Result<()> {
        self.scan(None::<Input>).split(split.clone()).for_each_case(Needs::default(), visit)
    }
}

impl Scan<'_> {
    /// Visits each case and its board in order, until `visit` breaks. Cases before an error are visited.
    pub fn boards(&self, mut visit: impl FnMut(Case, Board) -> ControlFlow<()> + Send) -> Result<()> {
        self.for_each_case(Needs { planes: true, ..Needs::default() }, |case| visit(case, case.board()))
    }

    fn for_each_case(&self, needs: Needs, mut visit: impl FnMut(Case) -> ControlFlow<()> + Send) -> Result<()> {
        self.require_numbers()?;
        let mut visit_run = |run: Run| Ok((0..run.len()).try_for_each(|index| visit(Case { run: &run, index })));
        self.for_each_run(needs, &mut visit_run).map(drop)
    }
}

/// One board of a run, counted.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    run: &'a Run<'a>,
    index: usize,
}

impl<'a> Case<'a> {
    /// The board's number in the run, from 1.
    pub fn number(&self) -> u64 {
        self.run.first_case + self.index as u64
    }

    /// The stones of each side.
    pub fn counts(&self) -> Counts {
        self.run.counts[self.index]
    }

    /// The board's size.
    pub fn size(&self) -> Size {
        self.run.origin.size
    }

    /// What the two sides are.
    pub fn sides(&self) -> Sides {
        self.run.origin.sides
    }

    /// The name of the input that the board came from.
    pub fn file(&self) -> &'a str {
        &self.run.origin.file
    }

    /// For a position of a game: the game's number within its file, from 1.
    pub fn game(&self) -> Option<u64> {
        self.run.origin.game.as_ref().map(|game| game.number)
    }

    /// For a position of a game: the moves played before it.
    pub fn move_number(&self) -> Option<u64> {
        self.run.move_number(self.index)
    }

    fn board(&self) -> Board {
        Board::from_planes(self.size(), self.run.board(self.index))
    }
}

impl std::fmt::Debug for Case<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Case").field("number", &self.number()).field("counts", &self.counts()).finish_non_exhaustive()
    }
}
