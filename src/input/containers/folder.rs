//! Walks folders, depth first, in the byte order of the names.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::members::{ReadFile, read_members};
use crate::error::{Error, Result};
use crate::input::detect::Format;
use crate::input::location::Location;
use crate::input::sources::Source;
use crate::pipeline::{Output, Task};
use crate::system::FileId;
use crate::system::os::files::OpenFolder;
use crate::system::scratch::TEMPORARY_PREFIX;

/// A larger folder is listed in pages of this many names, so that memory does not grow with it.
const PAGE: usize = 1 << 17;
const FILES_A_TASK: usize = 128;
/// These folders hold copies of the files around them, which must not be counted twice.
const VERSION_CONTROL: [&str; 3] = [".git", ".hg", ".svn"];

struct Folder<'a> {
    location: Location<'a>,
    path: PathBuf,
    read_file: ReadFile<'a>,
    /// This folder and those around it, to notice loops of links.
    ancestors: Vec<FileId>,
}

/// A name, and whether it is known to be a regular file's.
type Entry = (Box<std::ffi::OsStr>, bool);

pub(in crate::input) fn read<'a>(
    location: &Location<'a>,
    path: PathBuf,
    read_file: ReadFile<'a>,
    out: &mut Output<'a>,
) {
    location.enter(Format::Folder, out, |location, out| open(location, path, &[], read_file, out));
}

fn open<'a>(location: Location<'a>, path: PathBuf, outer: &[FileId], read_file: ReadFile<'a>, out: &mut Output<'a>) {
    match FileId::at(&path) {
        Ok(id) if outer.contains(&id) => location.skip(),
        Ok(id) => Arc::new(Folder { location, path, read_file, ancestors: [outer, &[id]].concat() }).list(None, out),
        Err(error) => location.fail(error, out),
    }
}

impl<'a> Folder<'a> {
    fn list(self: Arc<Self>, after: Option<OsString>, out: &mut Output<'a>) {
        match page(&self.path, after) {
            Ok(page) => {
                let more_after = page.last().filter(|_| page.len() == PAGE).map(|(name, _)| name.to_os_string());
                self.schedule(page.into_iter(), more_after, out);
            }
            Err(error) => self.location.fail(error, out),
        }
    }

    /// Schedules a task for the next few entries, and one for the rest.
    fn schedule(
        self: Arc<Self>,
        mut page: std::vec::IntoIter<Entry>,
        more_after: Option<OsString>,
        out: &mut Output<'a>,
    ) {
        // In a folder of few files they may be large, so each gets a task of its own.
        let len = (page.len() / 16).clamp(1, FILES_A_TASK);
        let (group, folder) = (page.by_ref().take(len).collect::<Vec<_>>(), self.clone());
        // Only a task that has started holds the folder open, so that deep folders do not use up the handles.
        let opened = OnceCell::new();
        read_members(group.into_iter(), 0, move |entry, out| folder.read_entry(entry, &opened, out), out);
        if page.len() > 0 {
            out.then(Task::new(page.len() * 64, move |out| self.schedule(page, more_after, out)));
        } else if more_after.is_some() {
            out.then(Task::new(0, move |out| self.list(more_after, out)));
        }
    }

    fn read_entry(&self, (name, is_file): Entry, opened: &OnceCell<io::Result<OpenFolder>>, out: &mut Output<'a>) {
        // Checking for UTF-8 first is several times quicker.
        let location = self.location.member(&name.to_str().map_or_else(|| name.to_string_lossy(), Into::into));
        let path = || self.path.join(&*name);
        let open_file = || match opened.get_or_init(|| OpenFolder::new(&self.path)) {
            Ok(folder) => folder.open(&name),
            Err(_) => fs::File::open(path()),
        };
        match if is_file { Ok(EntryKind::File) } else { classify(&path()) } {
            Ok(EntryKind::File) if location.leaves_out(path) => {}
            Ok(EntryKind::File) => match open_file().and_then(|file| Source::from_file(location.context, file)) {
                Ok(source) => (self.read_file)(&location, source, out),
                Err(error) => location.fail(error, out),
            },
            Ok(EntryKind::Folder) => {
                // A subfolder gets a task of its own, so that deep folders cannot overflow the stack.
                let (path, ancestors, read_file) = (path(), self.ancestors.clone(), self.read_file);
                out.then(Task::new(0, move |out| open(location, path, &ancestors, read_file, out)));
            }
            Ok(EntryKind::Other) => location.skip(),
            Err(error) => location.fail(error, out),
        }
    }
}

/// The first names in `folder` that sort after `after`.
fn page(folder: &Path, after: Option<OsString>) -> io::Result<Vec<Entry>> {
    let mut least: Vec<Entry> = Vec::new();
    let keep_a_page = |names: &mut Vec<Entry>| {
        if names.len() > PAGE {
            names.select_nth_unstable(PAGE);
            names.truncate(PAGE);
        }
    };
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        // A run must not read the output that it is writing into the same folder.
        let is_unfinished_output = name.as_encoded_bytes().starts_with(TEMPORARY_PREFIX.as_bytes());
        if after.as_ref().is_none_or(|after| name > *after) && !is_unfinished_output {
            least.push((name.into_boxed_os_str(), entry.file_type()?.is_file()));
            if least.len() == PAGE + PAGE / 4 {
                keep_a_page(&mut least);
            }
        }
    }
    keep_a_page(&mut least);
    // Most comparisons are then of two numbers, and follow no pointer.
    let start = |(name, _): &Entry| {
        u128::from_be_bytes(std::array::from_fn(|at| name.as_encoded_bytes().get(at).copied().unwrap_or(0)))
    };
    least.sort_by_cached_key(start);
    least.chunk_by_mut(|one, other| start(one) == start(other)).for_each(<[_]>::sort_unstable);
    Ok(least)
}

enum EntryKind {
    File,
    Folder,
    Other,
}

fn classify(path: &Path) -> io::Result<EntryKind> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    match path.metadata() {
        Ok(metadata) if metadata.is_file() => Ok(EntryKind::File),
        Ok(metadata) if metadata.is_dir() && !VERSION_CONTROL.contains(&&*name) => Ok(EntryKind::Folder),
        // A broken link may have pointed to data, unless it is hidden, like an editor's lock file.
        Err(error) if !name.starts_with('.') => Err(error),
        _ => Ok(EntryKind::Other),
    }
}

/// All files that reading the folder would open, in that order. It holds a page of names for each level.
pub(crate) fn list(folder: &Path) -> impl Iterator<Item = Result<PathBuf>> + use<> {
    let (mut root, mut levels) = (Some(folder.to_path_buf()), Vec::new());
    std::iter::from_fn(move || {
        let entered = root.take().map_or(Ok(()), |root| Level::enter(root, &mut levels));
        entered.and_then(|()| next_file(&mut levels)).transpose()
    })
}

/// A folder that [`list`] is inside of.
struct Level {
    path: PathBuf,
    identity: FileId,
    names: std::vec::IntoIter<Entry>,
    /// The name after which the next page starts, if there may be one. The empty name comes before all others.
    more_after: Option<OsString>,
}

impl Level {
    fn enter(path: PathBuf, levels: &mut Vec<Level>) -> Result<()> {
        let identity = FileId::at(&path).map_err(|error| Error::from(error).in_file(path.display()))?;
        if levels.iter().all(|level| level.identity != identity) {
            levels.push(Level { path, identity, names: Default::default(), more_after: Some(OsString::new()) });
        }
        Ok(())
    }
}

fn next_file(levels: &mut Vec<Level>) -> Result<Option<PathBuf>> {
    while let Some(level) = levels.last_mut() {
        if let Some((name, is_file)) = level.names.next() {
            let path = level.path.join(&*name);
            let kind = if is_file { Ok(EntryKind::File) } else { classify(&path) };
            match kind.map_err(|error| Error::from(error).in_file(path.display()))? {
                EntryKind::File => return Ok(Some(path)),
                EntryKind::Folder => Level::enter(path, levels)?,
                EntryKind::Other => {}
            }
        } else if let Some(after) = level.more_after.take() {
            let page =
                page(&level.path, Some(after)).map_err(|error| Error::from(error).in_file(level.path.display()))?;
            level.more_after = page.last().filter(|_| page.len() == PAGE).map(|(name, _)| name.to_os_string());
            level.names = page.into_iter();
        } else {
            levels.pop();
        }
    }
    Ok(None)
}
