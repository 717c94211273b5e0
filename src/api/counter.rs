//! The library's entry point: configure a run, and take its counts, boards or totals.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use crate::batch::{Batch, Run};
use crate::board::{Board, Counts, Sides, Size, Totals};
use crate::error::Result;
use crate::input::{Cancel, Context, Input};
use crate::kernels::Kernel;
use crate::output::summary::Tally;
use crate::pipeline::CONTINUE;
use crate::settings::{ArrayLayout, Options, PlaneAxis, Positions, Settings};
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

/// The settings for counting. Several inputs are one run of cases, and the first error ends it,
/// even one in a single game. Boards of colours and boards of movers cannot be in one run.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Counter {
    pub(crate) settings: Settings,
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

    /// Sets whether files are mapped or read.
    pub fn mmap(mut self, mmap: bool) -> Counter {
        self.settings.mmap = mmap;
        self
    }

    /// Sets the side of the boards in judge text (rows of `0`, `1` and `#`), from 5 to 25, instead of finding it from the rows.
    pub fn size(mut self, side: usize) -> Counter {
        self.settings.side = Some(side);
        self
    }

    /// Sets which positions of a game become boards.
    pub fn positions(mut self, positions: Positions) -> Counter {
        self.settings.positions = positions;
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

    /// The counts of each board, at four bytes a board.
    pub fn counts<'a>(&self, inputs: impl IntoIterator<Item = Input<'a>>) -> Result<Vec<Counts>> {
        let mut counts = Vec::new();
        Context::new(self.options()).run(inputs.into_iter().collect(), &|batch| batch, &mut |batch: Batch| {
            batch.runs().for_each(|run| counts.extend_from_slice(run.counts));
            CONTINUE
        })?;
        Ok(counts)
    }

    /// The sums over all boards.
    pub fn totals<'a>(&self, inputs: impl IntoIterator<Item = Input<'a>>) -> Result<Totals> {
        let tally = Tally::default();
        Context::new(self.options().switch(|switches| switches.totals_only = true)).run(
            inputs.into_iter().collect(),
            &|batch| tally.add(&batch),
            &mut |()| CONTINUE,
        )?;
        Ok(tally.finish().totals())
    }

    /// Visits each case in order, until `visit` breaks. Cases before an error are visited.
    pub fn for_each<'a>(
        &self,
        inputs: impl IntoIterator<Item = Input<'a>>,
        mut visit: impl FnMut(Case) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        visit_all(self.options(), inputs.into_iter().collect(), &mut visit)
    }

    /// As [`for_each`](Self::for_each), with each case's board.
    pub fn for_each_board<'a>(
        &self,
        inputs: impl IntoIterator<Item = Input<'a>>,
        mut visit: impl FnMut(Case, Board) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        let options = self.options().switch(|switches| switches.planes = true);
        visit_all(options, inputs.into_iter().collect(), &mut |case| visit(case, case.board()))
    }

    /// Cuts files and folders into splits of about `bytes`, each of which another machine can count.
    pub fn splits(&self, paths: impl IntoIterator<Item = impl AsRef<Path>>, bytes: u64) -> Result<Vec<Split>> {
        let files = paths.into_iter().flat_map(|path| Disk::list(path.as_ref()));
        let (options, cancel) = (self.options(), Cancel::default());
        Planner {
            storage: &Disk,
            options,
            bytes: bytes.max(1),
            numbered: true,
            scan: false,
            check_headers: true,
            cancel,
        }
        .splits(files)?
        .collect()
    }

    /// Counts one split, for [`SplitSummary::merge`].
    pub fn summarize_split(&self, split: &Split) -> Result<SplitSummary> {
        let (inputs, options) = split.open(&Disk, &self.options())?;
        let (context, tally) = (Context::new(options.switch(|switches| switches.totals_only = true)), Tally::default());
        context.run(inputs, &|batch| tally.add(&batch), &mut |()| CONTINUE).map_err(|error| split.explain(error))?;
        let has_data = context.inventory().has_data();
        Ok(SplitSummary { split: split.clone(), summary: tally.finish(), skipped_games: 0, has_data })
    }

    /// As [`for_each`](Self::for_each), over one split. Cases have their numbers in the whole run.
    pub fn for_each_in_split(
        &self,
        split: &Split,
        mut visit: impl FnMut(Case) -> ControlFlow<()> + Send,
    ) -> Result<()> {
        split.require_numbers()?;
        let (inputs, options) = split.open(&Disk, &self.options())?;
        visit_all(options, inputs, &mut visit).map_err(|error| split.explain(error))
    }

    fn options(&self) -> Options {
        self.settings.clone().into()
    }
}

fn visit_all(
    options: Options,
    inputs: Vec<Input>,
    visit: &mut (dyn FnMut(Case) -> ControlFlow<()> + Send),
) -> Result<()> {
    Context::new(options).run(inputs, &|batch| batch, &mut |batch: Batch| {
        Ok(batch
            .runs()
            .try_for_each(|run| (0..run.counts.len()).try_for_each(|index| visit(Case { run: &run, index }))))
    })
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
