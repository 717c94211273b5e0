//! Output files that appear whole or not at all.

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tempfile::TempPath;

use crate::error::{Error, Result, message, setting_with};
use crate::system::FileId;
use crate::system::os::{files, output};
use crate::system::scratch::{TEMPORARY_PREFIX, scratch_error, scratch_name};

/// Where results go: stdout, a device or pipe, or a file that is replaced on [`commit`](Self::commit).
pub struct Destination {
    file: File,
    name: String,
    pending: Option<Pending>,
    unfinished: Unfinished,
    /// Makes this output count among the unfinished ones.
    membership: Option<Membership>,
}

/// Counts the results of one job that are still being written.
pub(super) type Unfinished = Arc<AtomicUsize>;

struct Membership(Unfinished);

impl Drop for Membership {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }
}

struct Pending {
    target: PathBuf,
    /// `None` for a file with no name, which not even a kill leaves behind.
    temporary: Option<TempPath>,
    /// The empty file that holds the name of an output that must be new. Dropping this removes it.
    placeholder: Option<TempPath>,
    may_replace: bool,
    sync: bool,
}

/// Where an output ends up, for comparing it with the other outputs.
pub(super) enum Location {
    /// A name in a folder, and the file that has this name now.
    Entry {
        folder: Option<FileId>,
        name: OsString,
        replaced: Option<FileId>,
    },
    Stream(Option<FileId>),
    /// A stream that other outputs may write to as well.
    SharedStream(Option<FileId>),
}

impl Location {
    pub fn collides_with(&self, other: &Location) -> bool {
        use Location::*;
        match (self, other) {
            (Entry { folder, name, .. }, Entry { folder: other_folder, name: other_name, .. }) => {
                (folder, name) == (other_folder, other_name)
            }
            (Entry { replaced, .. }, Stream(file) | SharedStream(file))
            | (Stream(file) | SharedStream(file), Entry { replaced, .. }) => file.is_some() && file == replaced,
            (Stream(one), Stream(other)) => one == other && *one != FileId::at(output::NULL_DEVICE.as_ref()).ok(),
            (SharedStream(_), _) | (_, SharedStream(_)) => false,
        }
    }
}

impl Destination {
    fn new(file: File, name: String, pending: Option<Pending>) -> Destination {
        Destination { file, name, pending, unfinished: Unfinished::default(), membership: None }
    }

    /// Ties this to the other outputs of its job. A dialogue is no result, so nothing waits for it.
    pub(super) fn join(&mut self, unfinished: &Unfinished, is_result: bool) {
        unfinished.fetch_add(is_result.into(), Ordering::Relaxed);
        (self.unfinished, self.membership) = (unfinished.clone(), is_result.then(|| Membership(unfinished.clone())));
    }

    /// No path, or `-`, is stdout.
    pub(super) fn open(path: Option<&Path>) -> Result<Destination> {
        let path = path.filter(|path| *path != Path::new("-"));
        let name = path.map_or("<stdout>".into(), |path| path.to_string_lossy().into_owned());
        let opened = match path {
            Some(path) => open_file(path),
            None => output::stdout().map(|file| (file, None)),
        };
        match opened {
            Ok((file, pending)) => Ok(Destination::new(file, name, pending)),
            Err(error) => Err(Error::from(error).in_file(name)),
        }
    }

    /// Like `open`, but returns `None` if a regular file has this name, and else takes the name at once.
    pub(super) fn create_new(path: &Path) -> Result<Option<Destination>> {
        let mut destination = Destination::open(Some(path))?;
        if let Some(pending) = &mut destination.pending {
            match File::create_new(&pending.target).and_then(|_| TempPath::try_from_path(&pending.target)) {
                Ok(placeholder) => pending.placeholder = Some(placeholder),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => return Ok(None),
                Err(error) => return Err(Error::from(error).in_file(path.display())),
            }
        }
        Ok(Some(destination))
    }

    /// Opens a file whose folder need not exist yet, for [`commit_as`](Self::commit_as).
    pub(super) fn open_unplaced(path: PathBuf) -> Result<Destination> {
        let name = path.to_string_lossy().into_owned();
        let (file, pending) =
            Pending::open(nearest_folder(&path), path.clone()).map_err(|error| Error::from(error).in_file(&name))?;
        Ok(Destination::new(file, name, Some(Pending { may_replace: false, ..pending })))
    }

    /// The folder for temporary files: on the same disk if this is a file.
    pub(crate) fn scratch_folder(&self) -> PathBuf {
        self.pending.as_ref().map_or_else(std::env::temp_dir, |pending| nearest_folder(&pending.target).into())
    }

    /// A temporary file with no name, in that folder.
    pub(crate) fn scratch(&self) -> Result<Destination> {
        Destination::scratch_in(&self.scratch_folder())
    }

    pub(crate) fn scratch_in(folder: &Path) -> Result<Destination> {
        let file = tempfile::tempfile_in(folder).map_err(|error| scratch_error(error, folder))?;
        Ok(Destination::new(file, scratch_name(folder), None))
    }

    pub(crate) fn into_file(self) -> File {
        self.file
    }

    /// Makes `commit` wait until the content is on the disk, for when the file that it replaces is the only other copy.
    pub(crate) fn sync_on_commit(&mut self) {
        if let Some(pending) = &mut self.pending {
            pending.sync = true;
        }
    }

    /// Makes `commit` fail if the name is taken by then.
    pub(super) fn never_replace(&mut self) {
        self.pending.iter_mut().for_each(|pending| pending.may_replace = false);
    }

    /// The path that the file takes on commit. A stream has none.
    pub(super) fn target(&self) -> Option<&Path> {
        self.pending.as_ref().map(|pending| &*pending.target)
    }

    /// A path to the file that is written to or replaced.
    pub(super) fn current_path(&self) -> Option<PathBuf> {
        self.pending.as_ref().map_or_else(|| output::path_of(&self.file), |pending| Some(pending.target.clone()))
    }

    pub(super) fn file_id(&self) -> Option<FileId> {
        self.pending.as_ref().map_or_else(|| FileId::of(&self.file), |pending| FileId::at(&pending.target)).ok()
    }

    /// The file that is written to or replaced, unless it is a pipe or a device, which has no content to lose.
    pub(super) fn regular_file_id(&self) -> Option<FileId> {
        let is_regular = self.pending.is_some() || matches!(files::regular_len(&self.file), Ok(Some(_)));
        self.file_id().filter(|_| is_regular)
    }

    pub(super) fn location(&self) -> Location {
        match &self.pending {
            Some(Pending { target, .. }) => Location::Entry {
                folder: FileId::at(folder_of(target)).ok(),
                name: output::entry_name(target),
                replaced: self.file_id(),
            },
            None => Location::Stream(self.file_id()),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_terminal(&self) -> bool {
        io::IsTerminal::is_terminal(&self.file)
    }

    /// Refuses a terminal for content that is no text.
    pub fn check_terminal(&self, is_text: bool) -> Result<()> {
        if !is_text && self.is_terminal() {
            let advice = message!["; give ", setting_with("output", "FILE"), " or a pipe"];
            return Err(Error::usage(message!["this format is not for a terminal", advice]));
        }
        Ok(())
    }

    /// Whether committing would replace an existing file.
    pub fn replaces_file(&self) -> bool {
        self.pending.as_ref().is_some_and(|pending| pending.placeholder.is_none() && pending.target.exists())
    }

    pub fn put(&mut self, bytes: &[u8]) -> Result<()> {
        Ok(self.write_all(bytes)?)
    }

    /// Gives the file its name.
    pub fn commit(self) -> Result<()> {
        let Some(pending) = self.pending else { return Ok(()) };
        pending.commit(&self.file).map_err(|error| Error::from(error).in_file(self.name))
    }

    /// Gives the file another name than its own, on the same disk.
    pub(super) fn commit_as(self, target: PathBuf) -> Result<()> {
        Destination { pending: self.pending.map(|pending| Pending { target, ..pending }), ..self }.commit()
    }

    /// Commits the outputs of a run. After errors they are incomplete: they may take new names, but replace no file.
    pub fn commit_all(outputs: impl IntoIterator<Item = Destination>, had_errors: bool) -> Result<()> {
        let outputs: Vec<_> = outputs.into_iter().collect();
        if let Some(output) = outputs.iter().find(|output| had_errors && output.replaces_file()) {
            let message = "not replaced, because of the errors above; give a new name to save the rest";
            return Err(Error::data(message).in_file(output.name()));
        }
        outputs.into_iter().try_for_each(Destination::commit)
    }
}

impl Pending {
    /// Makes a file in `folder` that is to become `target`.
    fn open(folder: &Path, target: PathBuf) -> io::Result<(File, Pending)> {
        let (file, temporary) = match output::unnamed_file(folder) {
            Some(file) => (file, None),
            None => {
                let create = |name: &Path| OpenOptions::new().read(true).write(true).create_new(true).open(name);
                let (file, path) = temporary_names().make_in(folder, create)?.into_parts();
                (file, Some(path))
            }
        };
        Ok((file, Pending { target, temporary, placeholder: None, may_replace: true, sync: false }))
    }

    fn commit(self, file: &File) -> io::Result<()> {
        if self.sync {
            file.sync_data()?;
        }
        let named = self.temporary.map_or_else(|| give_name(file, &self.target), Ok)?;
        if self.may_replace { named.persist(&self.target) } else { named.persist_noclobber(&self.target) }?;
        if let Some(placeholder) = self.placeholder {
            placeholder.keep()?;
        }
        Ok(())
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = output::write(&mut self.file, bytes);
        if written.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            // A closed pipe ends the run quietly, which must wait until the other results are complete.
            self.membership = None;
            if self.unfinished.load(Ordering::Relaxed) > 0 {
                return Ok(bytes.len());
            }
        }
        written.map_err(|error| io::Error::new(error.kind(), Error::from(error).in_file(&self.name)))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn open_file(path: &Path) -> io::Result<(File, Option<Pending>)> {
    let existing = path.metadata().ok();
    if output::names_stream(path) || existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return Ok((OpenOptions::new().append(true).open(path)?, None));
    }
    if existing.is_some() {
        // Renaming would get past a write protection.
        OpenOptions::new().write(true).open(path)?;
    }
    let target = follow_links(path)?;
    let (file, pending) = Pending::open(folder_of(&target), target.clone())?;
    if let Some(existing) = existing {
        file.set_permissions(existing.permissions())?;
    }
    Ok((file, Some(pending)))
}

/// The file that a chain of symbolic links ends in, whether or not it exists.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_path_buf();
    for _ in 0..40 {
        let Ok(link) = fs::read_link(&path) else { return Ok(path) };
        path = folder_of(&path).join(link);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The nearest of the folders above `path` that exists.
pub(super) fn nearest_folder(path: &Path) -> &Path {
    path.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(Path::new("."))
}

pub(super) fn temporary_names() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(TEMPORARY_PREFIX).suffix(".tmp");
    builder
}

fn give_name(file: &File, target: &Path) -> io::Result<TempPath> {
    Ok(temporary_names().make_in(folder_of(target), |name| output::give_name(file, name))?.into_temp_path())
}
