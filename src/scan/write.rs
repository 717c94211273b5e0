//! The job that writes boards or games to files.

use std::path::{Path, PathBuf};

use super::{Scan, WriteOptions};
use crate::batch::Severity;
use crate::dataset::{Arrangement, Chooser, Criteria, DataSet, Filter, Places};
use crate::error::{Error, Message, Result, message, setting};
use crate::input::detect::Format;
use crate::output::tables::Column;
use crate::output::{Destination, Guard, Replacement, Staging};
use crate::pipeline::CONTINUE;
use crate::settings::{GameDetail, Needs, ReadSettings};

/// What [`Scan::write`] has done.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Written {
    /// The boards or games that were written.
    pub kept: u64,
    /// Those of them in the part `valid`.
    pub valid: u64,
    /// Those that were read.
    pub read: u64,
    /// Whether these numbers count games.
    pub are_games: bool,
    /// The files that hold them.
    pub files: u64,
    /// About the bytes of memory that choosing them took.
    pub memory: usize,
}

impl Scan<'_> {
    /// Writes the boards or games to a file, as `stonecount convert` does. `-` is stdout.
    ///
    /// The file appears whole or not at all. It may be an input only if it then holds all that it held, and after
    /// errors that were passed it replaces no file. A name with `{part}` or `{shard}` stands for many files, which
    /// appear together and replace none.
    pub fn write(&self, path: impl AsRef<Path>, options: WriteOptions) -> Result<Written> {
        let mut writer = Writer::create(self, path.as_ref(), &options)?;
        let settings = writer.admit(self)?;
        writer.replacement.iter().try_for_each(Replacement::check)?;
        if let Some(index) =
            writer.replaced_index.as_ref().filter(|_| writer.is_in_place() && !writer.criteria.whole_games)
        {
            let message = "the boards that are converted in place do not know their games, so the rows of this index \
                would be lost; give the index a new name, or keep the games as .games";
            return Err(Error::usage(message).in_file(index));
        }
        writer.copy(self, settings)?;
        writer.finish(self)
    }
}

/// Files that take the boards or games of one scan after another.
pub(crate) struct Writer {
    criteria: Criteria,
    chooser: Chooser,
    arrangement: Arrangement,
    data_set: DataSet,
    excluded: Vec<PathBuf>,
    has_read_excluded: bool,
    /// Many files replace none, and so need no such rules.
    replacement: Option<Replacement>,
    /// The name of the index, if a file has that already.
    replaced_index: Option<String>,
    had_errors: bool,
}

impl Writer {
    /// Opens the output. The conditions, threads and observer are those of `scan`, whose inputs are not read yet.
    pub fn create(scan: &Scan, path: &Path, options: &WriteOptions) -> Result<Writer> {
        let (layout, arrangement) = (options.layout(path, scan.settings.threads)?, options.arrangement);
        let criteria =
            options.criteria(scan.filter.clone(), scan.settings.search.is_some(), layout.target.holds_games())?;
        if criteria.is_search && !criteria.whole_games {
            return Err(Error::usage("the matching games are saved as .sgf or .games").in_file(path.display()));
        }
        let (names, guard) = (options.name_patterns(path)?, scan.guard().reads_files(&options.excluded));
        let mut chooser = Chooser::new(&criteria, layout.needs().and(arrangement.needs()).games >= GameDetail::Record);
        chooser.keeps_skipped &= names.is_empty() && !arrangement.shuffle;
        let (places, replacement, replaced_index) = if names.is_empty() {
            let (destination, replacement) = Writer::open_one(scan, &guard, path)?;
            destination.check_terminal(!layout.target.is_binary())?;
            let has_boards = layout.index.iter().any(|(_, columns)| columns.contains(&Column::Board));
            let index = options.index.as_deref().map(|path| guard.open_table(Some(path), has_boards)).transpose()?;
            let replaced_index = index.as_ref().filter(|index| index.replaces_file()).map(|index| index.name().into());
            (Places::One(Some((destination, index))), Some(replacement), replaced_index)
        } else {
            (Places::Many(names, Staging::default()), None, None)
        };
        let (data_set, excluded) = (DataSet::new(layout, arrangement, places)?, options.excluded.clone());
        Ok(Writer {
            criteria,
            chooser,
            arrangement,
            data_set,
            excluded,
            has_read_excluded: false,
            replacement,
            replaced_index,
            had_errors: false,
        })
    }

    fn open_one(scan: &Scan, guard: &Guard, path: &Path) -> Result<(Destination, Replacement)> {
        let mut note = Some(Error::usage("waiting for another run that writes this file"));
        Replacement::open(guard, path, |name| {
            note.take().into_iter().for_each(|note| scan.observer.report(Severity::Note, &note.in_file(name)));
            scan.cancel.check()
        })
    }

    /// Appends the boards or games of `scan`.
    #[cfg(feature = "python")]
    pub fn add(&mut self, scan: &Scan) -> Result<()> {
        let settings = self.admit(scan)?;
        self.copy(scan, settings)
    }

    fn is_in_place(&self) -> bool {
        self.replacement.as_ref().is_some_and(Replacement::is_input)
    }

    /// Fails if the output would destroy an input of `scan`. Else it returns the settings to read that with.
    fn admit(&mut self, scan: &Scan) -> Result<ReadSettings> {
        let (layout, loss) = (self.data_set.layout(), self.loss());
        let needs = layout.needs().and(self.arrangement.needs());
        let mut settings = ReadSettings { cases_before: self.chooser.read, needs, ..scan.settings.clone() };
        if let Some(replacement) = &mut self.replacement {
            replacement.admit(
                &scan.guard().reads_files(&self.excluded),
                &mut settings,
                &layout.target.layers(),
                loss,
            )?;
        }
        self.chooser.keeps_skipped |= self.is_in_place();
        self.criteria.adapt(settings)
    }

    /// Says what the output will not hold of an input that is in its own format.
    fn loss(&self) -> Option<Message> {
        let (Criteria { filter, sample, symmetries, excludes, .. }, target) =
            (&self.criteria, &self.data_set.layout().target);
        let choices = [
            ("where", !filter.is_empty()),
            ("sample", sample.is_some()),
            ("exclude", *excludes),
            ("symmetries", *symmetries),
        ];
        let by_choice = choices
            .into_iter()
            .find(|&(_, is_made)| is_made)
            .map(|(name, _)| message!["what ", setting(name), " leaves out"]);
        let others = [
            ("its comments and variations", target.layers().contains(&Format::SGF)),
            ("its other columns", target.has_columns()),
            ("the games that do not match", self.criteria.is_search),
            ("its order", self.arrangement.shuffle),
        ];
        by_choice.or(others.into_iter().find(|&(_, is_lost)| is_lost).map(|(what, _)| what.into()))
    }

    fn read_excluded(&mut self, scan: &Scan) -> Result<()> {
        let criteria = Criteria { filter: Filter::default(), ..self.criteria.clone() };
        let needs = Needs { mixed_sides: true, ..Needs::default() };
        let settings = criteria.adapt(ReadSettings { needs, search: None, ..scan.settings.clone() })?;
        let other = Scan::new(&self.excluded).observer(scan.observer).cancelled_by(&scan.cancel);
        let findings = other.read(settings, &|batch| criteria.assess(batch), &mut |assessed, faults| {
            faults.retain(|fault| fault.severity != Severity::Warning);
            self.chooser.exclude(&criteria, assessed).and(CONTINUE)
        })?;
        self.had_errors |= findings.errors > 0;
        Ok(())
    }

    fn copy(&mut self, scan: &Scan, settings: ReadSettings) -> Result<()> {
        if !std::mem::replace(&mut self.has_read_excluded, true) && self.criteria.excludes {
            self.read_excluded(scan)?;
        }
        let Writer { criteria, chooser, data_set, .. } = self;
        let findings = scan.read(settings, &|batch| criteria.assess(batch), &mut |assessed, faults| {
            chooser.choose(criteria, assessed, faults, |run| data_set.push(run)).and(CONTINUE)
        })?;
        self.had_errors |= findings.errors > 0;
        Ok(())
    }

    /// Completes the files, and gives them their names.
    pub fn finish(mut self, scan: &Scan) -> Result<Written> {
        let warn = |warning: Error| scan.observer.report(Severity::Warning, &warning);
        let lacking = self
            .chooser
            .kinds
            .check(&self.criteria.filter, scan.is_split())
            .map_err(|error| error.with_note("nothing was written"))?;
        lacking.into_iter().chain(self.chooser.sample_warnings()).for_each(warn);
        self.chooser.finish(|run| self.data_set.push(run))?;
        self.data_set.take_warnings().for_each(warn);
        let (read, memory, is_in_place, mut pass) =
            (self.chooser.read, self.chooser.heap_bytes(), self.is_in_place(), None);
        drop(self.chooser);
        let finished = self.data_set.finish(&scan.cancel, |done, total| {
            if pass.replace(total) != Some(total) {
                scan.observer.begin(Some(total));
            }
            scan.observer.advance(done);
        });
        scan.observer.end();
        let mut finished = finished?;
        finished.destinations.iter_mut().take(is_in_place.into()).for_each(Destination::sync_on_commit);
        self.replacement.iter().try_for_each(Replacement::check)?;
        Destination::commit_all(finished.destinations, self.had_errors)?;
        finished.staging.map(Staging::commit).transpose()?;
        let ([train, valid], files) = (finished.rows, finished.files);
        Ok(Written { kept: train + valid, valid, read, are_games: self.criteria.whole_games, files, memory })
    }
}
