//! Walks folders, depth first, in the byte order of the names.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use encoding_rs::UTF_8;

use super::links::{Trees, VERSION_CONTROL, reaches, real_path};
use super::members::{ReadFile, read_members};
use crate::error::{Error, Result};
use crate::formats::charset::decode_name;
use crate::input::detect::Format;
use crate::input::location::Location;
use crate::input::sources::Source;
use crate::pipeline::{Output, Task, lock};
use crate::system::os::files::OpenFolder;
use crate::system::scratch::TEMPORARY_PREFIX;

/// A larger folder is listed in pages of this many names, so that memory does not grow with it.
const PAGE: usize = 1 << 17;
const FILES_A_TASK: usize = 128;

struct Folder<'a> {
    location: Location<'a>,
    path: PathBuf,
    read_file: ReadFile<'a>,
    /// The path without links.
    real: PathBuf,
    walk: Arc<Walk>,
}

/// What all folders of one input share.
struct Walk {
    root: PathBuf,
    trees: Mutex<Trees>,
}

impl Walk {
    fn new(folder: &Path) -> io::Result<Walk> {
        real_path(folder).map(|root| Walk { trees: Trees::new(root.clone()).into(), root })
    }
}

/// A name, and whether it is known to be a regular file's.
type Entry = (Box<std::ffi::OsStr>, bool);

pub(in crate::input) fn read<'a>(
    location: &Location<'a>,
    path: PathBuf,
    read_file: ReadFile<'a>,
    out: &mut Output<'a>,
) {
    location.enter(Format::Folder, out, |location, out| match Walk::new(&path) {
        Ok(walk) => {
            Arc::new(Folder { location, path, read_file, real: walk.root.clone(), walk: walk.into() }).list(None, out)
        }
        Err(error) => location.fail(error, out),
    });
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
        let location = self
            .location
            .member(&name.to_str().map_or_else(|| Cow::from(decode_name(name.as_encoded_bytes(), UTF_8)), Into::into));
        let path = || self.path.join(&*name);
        let open_file = || match opened.get_or_init(|| OpenFolder::new(&self.path)) {
            Ok(folder) => folder.open(&name),
            Err(_) => fs::File::open(path()),
        };
        match if is_file { Ok(EntryKind::File) } else { classify(&path(), &self.real, &self.walk) } {
            Ok(EntryKind::File) if location.leaves_out(path) => {}
            Ok(EntryKind::File) => match open_file().and_then(|file| Source::from_file(location.context, file)) {
                Ok(source) => (self.read_file)(&location, source, out),
                Err(error) => location.fail(error, out),
            },
            Ok(EntryKind::Folder { real, is_link }) => {
                let folder =
                    Folder { location, path: path(), read_file: self.read_file, real, walk: self.walk.clone() };
                // A subfolder gets a task of its own, so that deep folders cannot overflow the stack.
                let task = Task::new(0, move |out| {
                    let is_new = lock(&folder.walk.trees).admit(&folder.real, is_link);
                    if is_new { Arc::new(folder).list(None, out) } else { folder.location.skip() }
                });
                out.then(if is_link { task.when_first() } else { task });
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
    Folder { real: PathBuf, is_link: bool },
    Other,
}

/// Looks at an entry of the folder whose real path is `parent`.
fn classify(path: &Path, parent: &Path, walk: &Walk) -> io::Result<EntryKind> {
    let (own_name, is_link) = (path.file_name().unwrap_or_default(), path.is_symlink());
    let (name, real) =
        (own_name.to_string_lossy(), || if is_link { real_path(path) } else { Ok(parent.join(own_name)) });
    match path.metadata() {
        Ok(metadata) if metadata.is_file() && !(is_link && reaches(&walk.root, &real()?)) => Ok(EntryKind::File),
        Ok(metadata) if metadata.is_dir() && !VERSION_CONTROL.contains(&&*name) => {
            Ok(EntryKind::Folder { real: real()?, is_link })
        }
        // A broken link may have pointed to data, unless it is hidden, like an editor's lock file.
        Err(error) if !name.starts_with('.') => Err(error),
        _ => Ok(EntryKind::Other),
    }
}

/// All files that reading the folder would open, in that order. It holds a page of names for each level.
pub(crate) fn list(folder: &Path) -> impl Iterator<Item = Result<PathBuf>> + use<> {
    let (folder, mut walk, mut levels) = (folder.to_path_buf(), None, Vec::new());
    std::iter::from_fn(move || {
        let walk = walk.get_or_insert_with(|| {
            let walk = Walk::new(&folder).inspect(|walk| levels.push(Level::new(folder.clone(), walk.root.clone())));
            walk.map_err(|error| Some(Error::from(error).in_file(folder.display())))
        });
        match walk {
            Ok(walk) => next_file(&mut levels, walk).transpose(),
            Err(error) => error.take().map(Err),
        }
    })
}

/// A folder that [`list`] is inside of.
struct Level {
    path: PathBuf,
    real: PathBuf,
    names: std::vec::IntoIter<Entry>,
    /// The name after which the next page starts, if there may be one. The empty name comes before all others.
    more_after: Option<OsString>,
}

impl Level {
    fn new(path: PathBuf, real: PathBuf) -> Level {
        Level { path, real, names: Default::default(), more_after: Some(OsString::new()) }
    }
}

fn next_file(levels: &mut Vec<Level>, walk: &Walk) -> Result<Option<PathBuf>> {
    while let Some(level) = levels.last_mut() {
        if let Some((name, is_file)) = level.names.next() {
            let path = level.path.join(&*name);
            let kind = if is_file { Ok(EntryKind::File) } else { classify(&path, &level.real, walk) };
            match kind.map_err(|error| Error::from(error).in_file(path.display()))? {
                EntryKind::File => return Ok(Some(path)),
                EntryKind::Folder { real, is_link } if lock(&walk.trees).admit(&real, is_link) => {
                    levels.push(Level::new(path, real))
                }
                EntryKind::Folder { .. } | EntryKind::Other => {}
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
