//! Opens the outputs of a job, and refuses those that would destroy an input, stored boards or each other.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::file::{Destination, Location, Unfinished};
use super::probe;
use crate::error::{Error, Result};
use crate::input::detect::{COMPRESSED_ENDINGS, Format};
use crate::input::{Input, enclosing_archive};
use crate::pipeline::lock;
use crate::settings::ReadSettings;
use crate::system::FileId;
use crate::system::os::files;

/// Knows what a job reads and what it has opened for writing.
///
/// A job first declares its inputs, and then opens all its outputs here, before any long work.
/// Files are compared by their identity, so links and redirections do not hide them.
#[derive(Default)]
pub struct Guard {
    inputs: Vec<(PathBuf, Role)>,
    reads_stdin: bool,
    /// What the job takes for boards in a file.
    pub(super) settings: ReadSettings,
    /// Recognises games that the readers of Go do not know.
    holds_other_games: Option<fn(&Path) -> bool>,
    outputs: Mutex<Vec<Location>>,
    unfinished: Unfinished,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A file whose boards are all read, or a folder whose files with boards are.
    Boards,
    /// Such a file that the caller has found in a folder.
    Listed,
    /// A file that is used in another way or only in part. Of a folder, every file counts.
    Other,
}

/// The ways in which an output is one of the inputs.
#[derive(Default)]
pub(super) struct Overlap {
    /// It is stdin or a named input, whose boards are all read.
    pub is_named: bool,
    /// It is used in another way or only in part, as an archive is when one member is read.
    pub is_used: bool,
    /// It lies in an input folder, which reaches it under this path.
    pub in_folder: Option<PathBuf>,
}

pub(super) const OVERWRITES_INPUT: &str = "the results would overwrite an input";

impl Guard {
    pub fn new() -> Guard {
        Guard::default()
    }

    /// Declares the main inputs: files, folders of boards and games, or stdin.
    pub fn reads<'a, 'i: 'a>(mut self, inputs: impl IntoIterator<Item = &'a Input<'i>>) -> Guard {
        for input in inputs {
            self.reads_stdin |= input.is_stdin();
            self.inputs.extend(input.local_path().map(|path| match enclosing_archive(path) {
                Some(archive) => (archive.into(), Role::Other),
                None => (path.into(), if input.in_folder { Role::Listed } else { Role::Boards }),
            }));
        }
        self
    }

    /// Declares other files that are read, such as weights. Of a folder, every file counts as read.
    pub fn reads_files(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Guard {
        let file = |path: &Path| (enclosing_archive(path).unwrap_or(path).into(), Role::Other);
        self.inputs.extend(paths.into_iter().map(|path| file(path.as_ref())));
        self
    }

    /// Declares the symbols and the column that the inputs are read with.
    pub(crate) fn reads_with(self, ReadSettings { symbols, column, .. }: ReadSettings) -> Guard {
        Guard { settings: ReadSettings { symbols, column, ..ReadSettings::default() }, ..self }
    }

    pub fn reads_stdin(self) -> Guard {
        Guard { reads_stdin: true, ..self }
    }

    /// Protects the files that `holds_games` recognises, like those of Go.
    pub fn protects(self, holds_games: fn(&Path) -> bool) -> Guard {
        Guard { holds_other_games: Some(holds_games), ..self }
    }

    /// Opens a table, summary, plot or model. It replaces neither an input nor boards or games.
    /// No path, or `-`, is stdout.
    pub fn open(&self, path: Option<&Path>) -> Result<Destination> {
        self.open_over(path, |_| false)
    }

    /// Opens a table. One that `has_boards` may replace another such table.
    pub fn open_table(&self, path: Option<&Path>, has_boards: bool) -> Result<Destination> {
        self.open_over(path, |path| has_boards && probe::is_table_of_boards(path, &self.settings))
    }

    /// Opens an output, such as a plot, that is written only if a path is given.
    pub fn open_optional(&self, path: Option<&Path>) -> Result<Option<Destination>> {
        path.map(|path| self.open(Some(path))).transpose()
    }

    /// Opens an output of boards or games in one fixed format, which may replace a file of that format.
    pub fn open_in_format(&self, path: Option<&Path>, format: Format) -> Result<Destination> {
        self.open_over(path, |path| probe::read_start(Input::path(path), &ReadSettings::default()).0.layers == [format])
    }

    /// Like [`open`](Self::open), but it may replace boards or games that are an earlier result of the same job.
    pub fn open_over(&self, path: Option<&Path>, is_earlier_result: impl FnOnce(&Path) -> bool) -> Result<Destination> {
        let is_compressed =
            |path: &&Path| COMPRESSED_ENDINGS.iter().any(|&ending| path.extension() == Some(ending.as_ref()));
        if let Some(path) = path.filter(is_compressed) {
            return Err(Error::usage("only boards are written compressed; pipe this output into a compressor")
                .in_file(path.display()));
        }
        let destination = self.register(Destination::open(path)?)?;
        self.refuse_inputs(&destination)?;
        if let Some(path) = path.filter(|_| destination.replaces_file())
            && (probe::holds_boards(path, &self.settings)
                || self.holds_other_games.is_some_and(|holds_games| holds_games(path)))
            && !is_earlier_result(path)
        {
            let message = "holds boards or games, which these results would overwrite; give another name, or delete it";
            return Err(Error::usage(message).in_file(destination.name()));
        }
        Ok(destination)
    }

    /// Opens stdout for a dialogue or a report. Other outputs may go to the same stream.
    pub fn stdout(&self) -> Result<Destination> {
        let destination = Destination::open(None)?;
        self.refuse_inputs(&destination)?;
        self.register_at(Location::SharedStream(destination.file_id()), destination)
    }

    /// Opens an output that must not replace any file. An empty file holds the name from now on, so that
    /// no other process takes it. Dropping the destination without a commit removes that file.
    pub fn create_new(&self, path: &Path) -> Result<Destination> {
        let destination = Destination::create_new(path)?.ok_or_else(|| exists(path))?;
        self.refuse_inputs(&destination)?;
        self.register(destination)
    }

    /// Like [`create_new`](Self::create_new), but the name is taken only on commit, so that a kill leaves no file.
    pub fn create_on_commit(&self, path: &Path) -> Result<Destination> {
        let mut destination = self.open_over(Some(path), |_| true)?;
        destination.never_replace();
        if destination.replaces_file() { Err(exists(path)) } else { Ok(destination) }
    }

    /// Like [`create_new`](Self::create_new), under the first of `name(1)`, `name(2)`, ... that is free.
    pub fn create_numbered(&self, name: impl Fn(u64) -> PathBuf) -> Result<Destination> {
        self.register(first_free(name, Destination::create_new)?)
    }

    /// Makes the first of the folders `name(1)`, `name(2)`, ... that does not exist, and returns its path.
    pub fn create_numbered_folder(&self, name: impl Fn(u64) -> PathBuf) -> Result<PathBuf> {
        first_free(name, |path| match std::fs::create_dir(path) {
            Ok(()) => Ok(Some(path.into())),
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => Ok(None),
            Err(error) => Err(Error::from(error).in_file(path.display())),
        })
    }

    /// Fails if `destination` is one of the inputs. For inputs that become known only after the outputs were opened.
    pub fn refuse_inputs(&self, destination: &Destination) -> Result<()> {
        let is_read = || destination.current_path().is_some_and(|path| probe::is_read_in_folder(&path, &self.settings));
        let message = match destination.regular_file_id().map(|file| self.overlap(file, is_read)).unwrap_or_default() {
            Overlap { in_folder: Some(path), .. } => {
                format!("{OVERWRITES_INPUT}: {} lies in a folder that is read", path.display())
            }
            Overlap { is_named: false, is_used: false, .. } => return Ok(()),
            _ => OVERWRITES_INPUT.to_owned(),
        };
        Err(Error::usage(message).in_file(destination.name()))
    }

    /// Folders of boards are searched only if the file `is_read` there, as an earlier table or plot is not.
    pub(super) fn overlap(&self, output: FileId, is_read: impl FnOnce() -> bool) -> Overlap {
        let is_output = |path: &Path| FileId::at(path).is_ok_and(|other| other == output);
        let is_stdin = || files::stdin().and_then(|stdin| FileId::of(&stdin)).is_ok_and(|stdin| stdin == output);
        let is_read = std::cell::LazyCell::new(is_read);
        let mut overlap = Overlap { is_named: self.reads_stdin && is_stdin(), ..Overlap::default() };
        for (path, role) in &self.inputs {
            if is_output(path) {
                overlap.is_named |= *role == Role::Boards;
                overlap.is_used |= *role == Role::Other;
                overlap.in_folder = (*role == Role::Listed && *is_read).then(|| path.clone()).or(overlap.in_folder);
            } else if overlap.in_folder.is_none() && path.is_dir() && (*role == Role::Other || *is_read) {
                // What cannot be listed here cannot be read by the run either, which reports it.
                let entries = walkdir::WalkDir::new(path).follow_links(true).into_iter().flatten();
                overlap.in_folder = entries.map(walkdir::DirEntry::into_path).find(|path| is_output(path));
            }
        }
        overlap
    }

    pub(super) fn register(&self, destination: Destination) -> Result<Destination> {
        self.register_at(destination.location(), destination)
    }

    fn register_at(&self, location: Location, mut destination: Destination) -> Result<Destination> {
        let mut locations = lock(&self.outputs);
        if locations.iter().any(|other| other.collides_with(&location)) {
            return Err(Error::usage("two outputs cannot go to one file").in_file(destination.name()));
        }
        destination.join(&self.unfinished, !matches!(location, Location::SharedStream(_)));
        locations.push(location);
        Ok(destination)
    }
}

fn exists(path: &Path) -> Error {
    Error::usage("the file exists, and this command does not overwrite it; give a new name").in_file(path.display())
}

/// Tries `claim` on one name after the other. It returns `None` for a name that is taken.
fn first_free<T>(name: impl Fn(u64) -> PathBuf, claim: impl Fn(&Path) -> Result<Option<T>>) -> Result<T> {
    let mut number = 0;
    loop {
        number += 1;
        let path = name(number);
        if path.symlink_metadata().is_err()
            && let Some(claimed) = claim(&path)?
        {
            return Ok(claimed);
        }
    }
}
