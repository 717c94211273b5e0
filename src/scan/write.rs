//! The job that writes boards or games to a file.

use std::path::{Path, PathBuf};

use super::Scan;
use super::index::Index;
use crate::batch::{Run, Severity};
use crate::dataset::{Chooser, Criteria, Repeats, Sink, Target};
use crate::error::{Error, Message, Result, message, setting};
use crate::input::detect::Format;
use crate::output::tables::table::Table;
use crate::output::tables::{Column, TableFormat};
use crate::output::{Destination, Guard, Replacement};
use crate::pipeline::CONTINUE;
use crate::record::Terms;
use crate::settings::{GameDetail, Needs, ReadSettings, Symbols};

/// The format that [`Scan::write`] writes, and which of the boards or games it keeps.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WriteOptions {
    format: Option<String>,
    symbols: Option<Symbols>,
    /// Whether a name that stands for no format gives `.stones`.
    pub(crate) or_stones: bool,
    unique: bool,
    symmetries: bool,
    sample: Option<u64>,
    seed: u64,
    index: Option<(PathBuf, bool)>,
}

impl WriteOptions {
    /// Names the format, if not the file's ending: `text`, `stones`, `npy`, `games` or `sgf`. `.gz` or `.zst` may follow.
    pub fn format(self, format: &str) -> Self {
        WriteOptions { format: Some(format.into()), ..self }
    }

    /// Sets the symbols of text, or the values of an array.
    pub fn symbols(self, symbols: Symbols) -> Self {
        WriteOptions { symbols: Some(symbols), ..self }
    }

    /// Keeps only the first of equal boards, or of duplicate games.
    pub fn unique(self, unique: bool) -> Self {
        WriteOptions { unique, ..self }
    }

    /// With [`unique`](Self::unique), takes the rotations and reflections of a board as equal.
    pub fn symmetries(self, symmetries: bool) -> Self {
        WriteOptions { symmetries, ..self }
    }

    /// Keeps this many boards or games, drawn at random. The same seed draws the same ones.
    pub fn sample(self, size: u64, seed: u64) -> Self {
        WriteOptions { sample: Some(size), seed, ..self }
    }

    /// Also writes a table with a row for each board that is kept. `meta` adds the players and so on.
    pub fn index(self, path: impl Into<PathBuf>, meta: bool) -> Self {
        WriteOptions { index: Some((path.into(), meta)), ..self }
    }
}

/// What [`Scan::write`] has done.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Written {
    /// The boards or games in the file.
    pub kept: u64,
    /// Those that were read.
    pub read: u64,
    /// Whether these numbers count games.
    pub are_games: bool,
    /// About the bytes of memory that choosing them took.
    pub memory: usize,
}

impl Scan<'_> {
    /// Writes the boards or games to a file, as `stonecount convert` does. `-` is stdout.
    ///
    /// The file appears whole or not at all. It may be an input only if it then holds all that it held, and after
    /// errors that were passed it replaces no file.
    pub fn write(&self, path: impl AsRef<Path>, options: WriteOptions) -> Result<Written> {
        let guard = self.guard();
        let mut writer = Writer::create(self, &guard, path.as_ref(), &options)?;
        let (index_path, meta) = options.index.map_or((None, false), |(path, meta)| (Some(path), meta));
        let columns = Column::list(true, meta);
        let settings =
            writer.admit(self, if index_path.is_some() { Column::needs(&columns) } else { Needs::default() })?;
        writer.replacement.check()?;

        let mut index_file = guard.open_optional(index_path.as_deref())?;
        let forgets_games = writer.replacement.is_input() && !writer.criteria.whole_games;
        if let Some(index) = index_file.as_ref().filter(|index| forgets_games && index.replaces_file()) {
            let message = "the boards that are converted in place do not know their games, so the rows of this index \
                would be lost; give the index a new name, or keep the games as .games";
            return Err(Error::usage(message).in_file(index.name()));
        }
        let format = index_path.as_deref().and_then(TableFormat::by_ending).unwrap_or(TableFormat::Csv);
        let table = Table::new(format, columns);
        let mut index = index_file.as_mut().map(|file| Index::new(&table, file));
        let mut trace = |run: Run| index.as_mut().map_or(Ok(()), |index| index.push(run));
        writer.copy(self, settings, &mut trace)?;
        writer.end_choice(self, &mut trace)?;
        index.map(Index::finish).transpose()?;
        writer.commit(self, index_file)
    }
}

/// A file that takes the boards or games of one scan after another.
pub(crate) struct Writer {
    target: Target,
    criteria: Criteria,
    chooser: Chooser,
    sink: Sink,
    replacement: Replacement,
    had_errors: bool,
}

type Trace<'a> = &'a mut (dyn FnMut(Run) -> Result<()> + Send);

impl Writer {
    /// Opens the file. The conditions, threads and observer are those of `scan`, whose inputs are not read yet.
    pub fn create(scan: &Scan, guard: &Guard, path: &Path, options: &WriteOptions) -> Result<Writer> {
        let target = Target::choose(options.format.as_deref(), Some(path), options.or_stones)?
            .with_symbols(options.symbols.clone())?;
        let repeats = match (options.unique, options.symmetries) {
            (false, false) => Repeats::Keep,
            (true, false) => Repeats::Drop,
            (true, true) => Repeats::DropSymmetric,
            (false, true) => return Err(Error::usage(message![setting("symmetries"), " needs ", setting("unique")])),
        };
        let (filter, whole_games) = (scan.filter.clone(), target.holds_games());
        let criteria = Criteria { filter, repeats, sample: options.sample, seed: options.seed, whole_games };
        let mut note = Some(Error::usage("waiting for another run that writes this file"));
        let (destination, replacement) = Replacement::open(guard, path, |name| {
            note.take().into_iter().for_each(|note| scan.observer.report(Severity::Note, &note.in_file(name)));
            scan.cancel.check()
        })?;
        destination.check_terminal(!target.is_binary())?;
        let sink = Sink::new(target.clone(), destination, scan.settings.threads)?;
        Ok(Writer { target, chooser: Chooser::new(&criteria), criteria, sink, replacement, had_errors: false })
    }

    /// Appends the boards or games of `scan`.
    #[cfg(feature = "python")]
    pub fn add(&mut self, scan: &Scan) -> Result<()> {
        let settings = self.admit(scan, Needs::default())?;
        self.copy(scan, settings, &mut |_| Ok(()))
    }

    /// Completes the file, and gives it its name.
    #[cfg(feature = "python")]
    pub fn finish(mut self, scan: &Scan) -> Result<Written> {
        self.end_choice(scan, &mut |_| Ok(()))?;
        self.commit(scan, None)
    }

    /// Fails if the output would destroy an input of `scan`. Else it returns the settings to read that with.
    fn admit(&mut self, scan: &Scan, mut needs: Needs) -> Result<ReadSettings> {
        needs.planes |= !self.criteria.whole_games;
        if self.target.layers().contains(&Format::Packed) {
            (needs.games, needs.terms) = (needs.games.max(GameDetail::Info), needs.terms.max(Terms::Komi));
        }
        let mut settings = ReadSettings { cases_before: self.chooser.read, ..scan.settings.clone() };
        let loss = self.loss();
        self.replacement.admit(&scan.guard(), &mut settings, &self.target.layers(), loss)?;
        self.chooser.keeps_skipped |= self.replacement.is_input();
        self.criteria.adapt(ReadSettings { needs, ..settings })
    }

    /// Says what the output will not hold of an input that is in its own format.
    fn loss(&self) -> Option<Message> {
        let choices = [
            ("where", !self.criteria.filter.is_empty()),
            ("sample", self.criteria.sample.is_some()),
            ("symmetries", self.criteria.repeats == Repeats::DropSymmetric),
        ];
        let choice = choices.into_iter().find(|&(_, is_made)| is_made);
        let is_sgf = self.target.layers().contains(&Format::SGF);
        let by_choice = choice.map(|(name, _)| message!["what ", setting(name), " leaves out"]);
        by_choice.or(is_sgf.then(|| "its comments and variations".into()))
    }

    fn copy(&mut self, scan: &Scan, settings: ReadSettings, trace: Trace) -> Result<()> {
        let Writer { criteria, chooser, sink, .. } = self;
        let findings = scan.read(settings, &|batch| criteria.assess(batch), &mut |assessed, faults| {
            chooser.choose(criteria, assessed, faults, |run| sink.push(&run).and_then(|()| trace(run))).and(CONTINUE)
        })?;
        self.had_errors |= findings.errors > 0;
        Ok(())
    }

    fn end_choice(&mut self, scan: &Scan, trace: Trace) -> Result<()> {
        let warning =
            self.chooser.check_games(&self.criteria).map_err(|error| error.with_note("nothing was written"))?;
        warning.inspect(|warning| scan.observer.report(Severity::Warning, warning));
        self.chooser.sample_warnings().for_each(|warning| scan.observer.report(Severity::Warning, &warning));
        self.chooser.finish(|run| self.sink.push(&run).and_then(|()| trace(run)))
    }

    fn commit(self, scan: &Scan, index: Option<Destination>) -> Result<Written> {
        let (read, memory) = (self.chooser.read, self.chooser.heap_bytes());
        let written = Written { kept: self.sink.written, read, are_games: self.criteria.whole_games, memory };
        let mut has_begun = false;
        let finished = self.sink.finish(&scan.cancel, |done, total| {
            if !std::mem::replace(&mut has_begun, true) {
                scan.observer.begin(Some(total));
            }
            scan.observer.advance(done);
        });
        scan.observer.end();
        let mut destination = finished?;
        if self.replacement.is_input() {
            destination.sync_on_commit();
        }
        self.replacement.check()?;
        Destination::commit_all([destination].into_iter().chain(index), self.had_errors).map(|()| written)
    }
}
