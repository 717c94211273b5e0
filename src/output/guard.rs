//! Opens the outputs of a command, and refuses those that would destroy an input or each other.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::file::{Destination, Location};
use crate::error::{Error, Result, message, setting};
use crate::input::detect::COMPRESSED_ENDINGS;
use crate::input::{Context, Input, enclosing_archive};
use crate::pipeline::lock;
use crate::settings::{Options, Settings};
use crate::system::FileId;
use crate::system::os::files;

/// Knows what a command reads and what it has opened for writing.
///
/// A command first declares its inputs, and then opens all its outputs here, before any long work.
/// Files are compared by their identity, so links and redirections do not hide them.
#[derive(Default)]
pub(crate) struct Guard {
    inputs: Vec<(PathBuf, Content)>,
    reads_stdin: bool,
    outputs: Mutex<Vec<Location>>,
}

/// Which files of an input folder are read.
#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// Those that hold boards or games.
    Boards,
    Any,
}

/// How an output is one of the inputs.
#[derive(Debug, PartialEq)]
pub(crate) enum Overlap {
    /// It is an input that was named, or stdin.
    Named,
    /// It lies in an input folder, which reaches it under this path.
    InFolder(PathBuf),
}

impl Guard {
    pub fn new() -> Guard {
        Guard::default()
    }

    /// Declares the main inputs: files, or folders of boards and games. `-`, or no path at all, is stdin.
    pub fn reads(mut self, paths: &[impl AsRef<Path>]) -> Guard {
        self.reads_stdin |= paths.is_empty();
        for path in paths.iter().map(AsRef::as_ref) {
            if path == Path::new("-") {
                self.reads_stdin = true;
            } else {
                self.inputs.push((path.into(), Content::Boards));
            }
        }
        self
    }

    /// Declares files that flags name, such as weights. Of a folder, every file counts as read.
    pub fn reads_files(mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Guard {
        self.inputs.extend(paths.into_iter().map(|path| (path.as_ref().into(), Content::Any)));
        self
    }

    #[cfg(any(feature = "go", feature = "ewn"))]
    pub fn reads_stdin(self) -> Guard {
        Guard { reads_stdin: true, ..self }
    }

    /// Opens an output that may replace a file, but not an input. No path, or `-`, is stdout.
    pub fn open(&self, path: Option<&Path>) -> Result<Destination> {
        let is_compressed =
            |path: &&Path| COMPRESSED_ENDINGS.iter().any(|&ending| path.extension() == Some(ending.as_ref()));
        if let Some(path) = path.filter(is_compressed) {
            return Err(Error::usage("only boards are written compressed; pipe this output into a compressor")
                .in_file(path.display()));
        }
        let destination = Destination::open(path)?;
        self.refuse_inputs(&destination)?;
        self.register(destination)
    }

    /// Opens an output, such as a plot, that is written only if a path is given.
    pub fn open_optional(&self, path: Option<&Path>) -> Result<Option<Destination>> {
        path.map(|path| self.open(Some(path))).transpose()
    }

    /// Opens stdout for a dialogue or a report. Other outputs may go to the same stream.
    pub fn stdout(&self) -> Result<Destination> {
        let destination = Destination::open(None)?;
        self.refuse_inputs(&destination)?;
        self.register_at(Location::SharedStream(destination.file_id()), destination)
    }

    /// Opens the output of a conversion, which holds the boards of its inputs and so may replace one.
    /// If it does, the overlap says how, and committing waits until the new content is on the disk.
    pub fn open_for_boards(&self, path: Option<&Path>) -> Result<(Destination, Option<Overlap>)> {
        let mut destination = Destination::open(path)?;
        // An archive holds more than the members that are read.
        Guard::new()
            .reads_files(self.inputs.iter().filter_map(|(path, _)| enclosing_archive(path)))
            .refuse_inputs(&destination)?;
        if destination.replaces_file() {
            let overlap = self.overlap(&destination);
            if overlap.is_some() {
                destination.sync_on_commit();
            }
            return Ok((self.register(destination)?, overlap));
        }
        // A redirected stdout may be empty now, but the run would come to read the boards that it writes there.
        if self.find(&destination, || true).is_some() {
            let message = message![
                "the stream is one of the inputs; give the file with ",
                setting("output"),
                " to convert in place"
            ];
            return Err(Error::usage(message).in_file(destination.name()));
        }
        Ok((self.register(destination)?, None))
    }

    /// Opens an output that must not replace any file. An empty file holds the name from now on, so that
    /// no other process takes it. Dropping the destination without a commit removes that file.
    #[cfg(any(feature = "go", feature = "ewn"))]
    pub fn create_new(&self, path: &Path) -> Result<Destination> {
        let destination = Destination::create_new(path)?.ok_or_else(|| {
            Error::usage("the file exists, and this command does not overwrite it; give a new name")
                .in_file(path.display())
        })?;
        self.refuse_inputs(&destination)?;
        self.register(destination)
    }

    /// Like [`create_new`](Self::create_new), under the first of `name(1)`, `name(2)`, ... that is free.
    #[cfg(any(feature = "go", feature = "ewn"))]
    pub fn create_numbered(&self, name: impl Fn(u64) -> PathBuf) -> Result<Destination> {
        self.register(first_free(name, Destination::create_new)?)
    }

    /// Makes the first of the folders `name(1)`, `name(2)`, ... that does not exist, and returns its path.
    #[cfg(feature = "go")]
    pub fn create_numbered_folder(&self, name: impl Fn(u64) -> PathBuf) -> Result<PathBuf> {
        first_free(name, |path| match std::fs::create_dir(path) {
            Ok(()) => Ok(Some(path.into())),
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => Ok(None),
            Err(error) => Err(Error::from(error).in_file(path.display())),
        })
    }

    /// Says how `destination` is one of the inputs, if it is.
    pub fn overlap(&self, destination: &Destination) -> Option<Overlap> {
        self.find(destination, || destination.current_path().is_some_and(|path| holds_boards(&path)))
    }

    /// Folders of boards are searched only if `holds_boards`, since an earlier table or plot there is not read.
    fn find(&self, destination: &Destination, holds_boards: impl FnOnce() -> bool) -> Option<Overlap> {
        let id = destination.regular_file_id()?;
        let is_output = |path: &Path| FileId::at(path).is_ok_and(|other| other == id);
        if self.reads_stdin && files::stdin().and_then(|stdin| FileId::of(&stdin)).is_ok_and(|stdin| stdin == id)
            || self.inputs.iter().any(|(path, _)| is_output(enclosing_archive(path).unwrap_or(path)))
        {
            return Some(Overlap::Named);
        }
        let holds_boards = std::cell::LazyCell::new(holds_boards);
        self.inputs
            .iter()
            .filter(|(path, content)| path.is_dir() && (*content == Content::Any || *holds_boards))
            // What cannot be listed here cannot be read by the run either, which reports it.
            .flat_map(|(folder, _)| walkdir::WalkDir::new(folder).follow_links(true).into_iter().flatten())
            .find(|entry| is_output(entry.path()))
            .map(|entry| Overlap::InFolder(entry.into_path()))
    }

    /// Fails if `destination` is one of the inputs. For inputs that become known only after the outputs were opened.
    pub fn refuse_inputs(&self, destination: &Destination) -> Result<()> {
        let message = match self.overlap(destination) {
            None => return Ok(()),
            Some(Overlap::Named) => "the results would overwrite an input".to_owned(),
            Some(Overlap::InFolder(path)) => {
                format!("the results would overwrite an input: {} lies in a folder that is read", path.display())
            }
        };
        Err(Error::usage(message).in_file(destination.name()))
    }

    fn register(&self, destination: Destination) -> Result<Destination> {
        self.register_at(destination.location(), destination)
    }

    fn register_at(&self, location: Location, destination: Destination) -> Result<Destination> {
        let mut outputs = lock(&self.outputs);
        if outputs.iter().any(|other| other.collides_with(&location)) {
            return Err(Error::usage("two outputs cannot go to one file").in_file(destination.name()));
        }
        outputs.push(location);
        Ok(destination)
    }
}

/// Tries `claim` on one name after the other. It returns `None` for a name that is taken.
#[cfg(any(feature = "go", feature = "ewn"))]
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

/// Whether a run over a folder would take this file for boards or games, sound or damaged.
/// The readers themselves decide, so that every format is covered.
fn holds_boards(path: &Path) -> bool {
    if path.metadata().is_ok_and(|metadata| metadata.len() == 0) {
        return false;
    }
    let context = Context::new(Options::from(Settings { threads: 1, mmap: false, ..Settings::default() }));
    let member = Input::path(path).into_part(true, None);
    let result = context.run(vec![member], &|batch| batch, &mut |batch| {
        Ok(if batch.len() > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    });
    result.is_err() || context.inventory().has_data()
}
