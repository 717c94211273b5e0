//! The jobs of the library. A scan says what is read, and its methods say what becomes of the boards.

mod counter;
mod description;
mod game_row;
mod games;
mod match_columns;
mod matches;
mod observer;
mod pattern;
mod rows;
mod summaries;
mod write;
mod write_options;

use std::path::PathBuf;
use std::sync::Mutex;

pub use counter::{Case, Counter, count_path, count_reader, count_slice};
pub use game_row::GameRow;
pub use match_columns::MatchColumn;
pub use matches::Matches;
pub use observer::Observer;
#[cfg(feature = "python")]
pub(crate) use write::Writer;
pub use write::Written;
pub use write_options::WriteOptions;

use crate::batch::{Batch, Fault, Severity};
use crate::dataset::{Filter, KeptGames, Kinds};
use crate::error::{Error, Result};
use crate::input::{Cancel, Context, Input, Inventory};
use crate::output::Guard;
use crate::pipeline::{CONTINUE, Flow, Piece, lock};
use crate::settings::{Needs, OnError, Positions, ReadSettings};
use crate::splits::{Disk, Split, Storage};

/// What is read: inputs, the settings to read them with, which positions of a game, and conditions.
///
/// The boards of all inputs are one run of cases. Each job reads the inputs anew, so a stream serves only one.
/// [`Counter::scan`] makes a scan with other settings for reading.
#[must_use]
pub struct Scan<'a> {
    inputs: Mutex<Vec<Input<'a>>>,
    /// If there is one, it is read instead of the inputs.
    split: Option<(Split, &'a dyn Storage)>,
    /// The files that inputs came from by a way that the library does not see, such as a URL.
    pub(crate) hidden_files: Vec<PathBuf>,
    pub(crate) settings: ReadSettings,
    filter: Filter,
    pub(crate) observer: &'a dyn Observer,
    pub(crate) cancel: Cancel,
}

/// What a run has found besides its boards.
pub(crate) struct Findings {
    /// The errors that it went past, and the skipped games among them.
    pub errors: u64,
    pub skipped_games: u64,
    /// The boards that it has come past, whether or not they met the conditions.
    pub boards: u64,
    pub inventory: Inventory,
}

/// A rendered batch, with the faults that the batch held, and the number of its cases.
struct WithFaults<P>(P, Vec<Fault>, u64);

impl<P: Piece> Piece for WithFaults<P> {
    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes() + self.1.len() * 512
    }
}

impl<'a> Scan<'a> {
    /// Reads these paths or [`Input`]s, with the settings of [`Counter::new`].
    pub fn new(inputs: impl IntoIterator<Item = impl Into<Input<'a>>>) -> Self {
        Scan {
            inputs: Mutex::new(inputs.into_iter().map(Into::into).collect()),
            split: None,
            hidden_files: Vec::new(),
            settings: ReadSettings::default(),
            filter: Filter::default(),
            observer: &observer::ignore,
            cancel: Cancel::default(),
        }
    }

    /// Sets which positions of a game become boards.
    pub fn positions(mut self, positions: Positions) -> Self {
        self.settings.set_positions(positions);
        self
    }

    /// Keeps only what meets these conditions too. Boards keep their case numbers.
    pub fn filter(self, filter: Filter) -> Self {
        Scan { filter: [self.filter, filter].into_iter().collect(), ..self }
    }

    /// Sets what happens at bad data. The [observer](Self::observer) is told of each error that is passed.
    pub fn on_error(mut self, on_error: OnError) -> Self {
        self.settings.on_error = on_error;
        self
    }

    /// Sets who receives warnings, passed errors and progress.
    pub fn observer(self, observer: &'a dyn Observer) -> Self {
        Scan { observer, ..self }
    }

    /// Lets another thread stop the scan.
    pub fn cancelled_by(self, cancel: &Cancel) -> Self {
        Scan { cancel: cancel.clone(), ..self }
    }

    /// Reads only this split, instead of the inputs. Cases have their numbers in the whole run.
    pub fn split(self, split: Split) -> Self {
        self.split_in(split, &Disk)
    }

    pub(crate) fn split_in(self, split: Split, storage: &'a dyn Storage) -> Self {
        Scan { inputs: Mutex::default(), split: Some((split, storage)), ..self }
    }

    /// A guard for outputs, which knows the files that this scan reads.
    #[doc(hidden)]
    pub fn guard(&self) -> Guard {
        let of_split = self.split.iter().flat_map(|(split, _)| split.paths());
        Guard::new()
            .reads_with(self.settings.clone())
            .reads(&*lock(&self.inputs))
            .reads_files(of_split.chain(self.hidden_files.clone()))
    }

    /// Fails for a split that cannot show case numbers.
    pub(crate) fn require_numbers(&self) -> Result<()> {
        self.split.iter().try_for_each(|(split, _)| split.require_numbers().map(drop))
    }

    /// Renders the boards that meet the conditions, and writes the results in order.
    pub(crate) fn run<P: Piece>(
        &self,
        needs: Needs,
        render: &(dyn Fn(Batch) -> P + Sync),
        write: &mut (dyn FnMut(P) -> Flow + Send),
    ) -> Result<Findings> {
        let settings = ReadSettings { needs, ..self.settings.clone() };
        if self.filter.is_empty() {
            return self.read(settings, render, &mut |piece, _| write(piece));
        }
        if self.filter.uses_cases() {
            self.require_numbers()?;
        }
        let choose = |batch: Batch| {
            let (mut kept, mut games) = (Batch::default(), KeptGames::default());
            let tested = batch.runs().filter(|run| run.len() > 0).try_for_each(|run| {
                for stretch in self.filter.test(run)?.stretches(run.len()) {
                    kept.push(run.slice(stretch));
                    games.add(run.origin);
                }
                Ok(())
            });
            (render(kept), (tested, games, Kinds::of(&batch)))
        };
        let (mut games, mut kinds) = (KeptGames::default(), Kinds::default());
        let findings =
            self.read(self.filter.adapt(settings), &choose, &mut |(piece, (tested, own_games, own_kinds)), faults| {
                kinds.add(own_kinds);
                games.append(own_games);
                games.sift(faults);
                let flow = write(piece)?;
                if flow.is_break() { Ok(flow) } else { Result::<()>::and(tested, CONTINUE) }
            })?;
        kinds.check(&self.filter, self.is_split())?.inspect(|warning| self.observer.report(Severity::Warning, warning));
        Ok(findings)
    }

    /// Runs the pipeline over all boards, whatever the conditions. `write` gets each piece with its faults, and the
    /// observer is told of those that it leaves.
    fn read<P: Piece>(
        &self,
        settings: ReadSettings,
        render: &(dyn Fn(Batch) -> P + Sync),
        write: &mut (dyn FnMut(P, &mut Vec<Fault>) -> Flow + Send),
    ) -> Result<Findings> {
        let (inputs, settings) = match &self.split {
            Some(_) if settings.needs.duplicates => {
                return Err(Error::usage("a split does not know the games of the others, and so has no duplicate_of"));
            }
            Some((split, storage)) => split.open(*storage, &settings)?,
            None => (lock(&self.inputs).iter_mut().map(Input::for_one_run).collect(), settings),
        };
        self.observer.begin(inputs.iter().map(Input::file_len).sum::<Option<u64>>().filter(|&total| total > 0));
        let context = Context::with_cancel(settings, &self.cancel);
        let (mut errors, mut skipped_games, mut boards, mut ended_early) = (0, 0, 0, false);
        let render = |mut batch: Batch| {
            let (faults, cases) = (batch.take_faults(), batch.cases());
            WithFaults(render(batch), faults, cases)
        };
        let result = context.run(inputs, &render, &mut |WithFaults(piece, mut faults, cases)| {
            boards += cases;
            let flow = write(piece, &mut faults)?;
            ended_early = flow.is_break();
            // Faults after the board that was looked for are not reported.
            for Fault { error, severity, .. } in faults.iter().filter(|_| !ended_early) {
                errors += u64::from(severity.is_error());
                skipped_games += u64::from(*severity == Severity::Skipped);
                self.observer.report(*severity, error);
            }
            self.observer.advance(context.bytes_read());
            Ok(flow)
        });
        self.observer.end();
        result.map_err(|error| self.split.iter().fold(error, |error, (split, _)| split.explain(error)))?;
        let inventory = std::mem::take(&mut *context.inventory());
        if let Some(line) = inventory.skipped_line().filter(|_| !ended_early) {
            self.observer.report(Severity::Note, &Error::data(line));
        }
        Ok(Findings { errors, skipped_games, boards, inventory })
    }
}

impl std::fmt::Debug for Scan<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scan").field("inputs", &*lock(&self.inputs)).finish_non_exhaustive()
    }
}
