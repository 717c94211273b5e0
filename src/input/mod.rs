//! Turns paths, memory and readers into tasks for the pipeline.
//!
//! `sources` supplies bytes, `containers` lists the members of folders and archives, `open` chooses
//! the reader for each file, and `chunked` runs that reader on all cores.

mod array;
mod cancel;
mod chunked;
mod containers;
mod context;
pub(crate) mod detect;
mod inventory;
mod location;
mod member_path;
mod open;
mod sources;
mod table;
pub(crate) mod text_kind;

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use cancel::Cancel;
use containers::folder;
pub(crate) use containers::folder::list as list_folder;
pub(crate) use context::Context;
pub(crate) use inventory::Inventory;
use location::{Location, OPENING_WEIGHT};
pub(crate) use member_path::enclosing_archive;
#[cfg(feature = "compression")]
pub(crate) use sources::decompress::{FrameBounds, frames as decompress_frames};
pub use sources::text::decode_text;
use sources::{Source, Stream};

use crate::batch::Batch;
use crate::error::{Error, Result, plural};
use crate::formats::Resume;
#[cfg(feature = "python")]
use crate::formats::npy::header::Header;
use crate::pipeline::{self, Flow, Output, Piece, Task};
use crate::system::os::files;

/// Something to count. Its format is recognised by its content.
pub struct Input<'a> {
    pub(crate) name: Arc<str>,
    kind: Kind<'a>,
    /// These two are set for a part of a split: whether its file lay in a folder, and how to read its range.
    pub(crate) in_folder: bool,
    resume: Option<Resume>,
}

enum Kind<'a> {
    Path(PathBuf, Option<Range<u64>>),
    /// The content of an array in memory.
    #[cfg(feature = "python")]
    Array(Header, &'a [u8]),
    Stdin,
    File(File),
    Bytes(&'a [u8]),
    Reader(Stream<'a>),
    /// A stream that an earlier run has read.
    Spent,
}

impl<'a> Input<'a> {
    fn new(name: &str, kind: Kind<'a>) -> Self {
        Input { name: name.into(), kind, in_folder: false, resume: None }
    }

    /// A file or a folder. Regular files are memory-mapped and others are streamed.
    ///
    /// The path may go on into an archive, as in `games.tar.zst/train/a.sgf`, to name a member or a folder there.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Input::path_range(path.into(), None)
    }

    /// The process's standard input.
    pub fn stdin() -> Self {
        Input::new("<stdin>", Kind::Stdin)
    }

    /// The content of a file, in memory. It is not copied.
    pub fn bytes(bytes: &'a [u8]) -> Self {
        Input::new("<bytes>", Kind::Bytes(bytes))
    }

    /// A stream, which need not be buffered.
    pub fn reader(reader: impl Read + Send + 'a) -> Self {
        Input::new("<reader>", Kind::Reader(Box::new(reader)))
    }

    /// An open file, from its start.
    pub(crate) fn file(file: File) -> Self {
        Input::new("<temporary file>", Kind::File(file))
    }

    pub(crate) fn path_range(path: PathBuf, range: Option<Range<u64>>) -> Self {
        let name = crate::system::os::files::portable_name(&path).into_owned();
        Input::new(&name, Kind::Path(path, range))
    }

    #[cfg(feature = "python")]
    pub(crate) fn array(header: Header, data: &'a [u8]) -> Self {
        Input::new("<array>", Kind::Array(header, data))
    }

    pub(crate) fn into_part(self, in_folder: bool, resume: Option<Resume>) -> Self {
        Input { in_folder, resume, ..self }
    }

    /// Sets the name that errors and cases give as their file.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Input { name: name.into(), ..self }
    }

    /// The file or folder that is read, if it has a path.
    pub(crate) fn local_path(&self) -> Option<&Path> {
        if let Kind::Path(path, _) = &self.kind { Some(path) } else { None }
    }

    /// The bytes that are read, if this is a regular file or a range of one.
    pub(crate) fn file_len(&self) -> Option<u64> {
        match &self.kind {
            Kind::Path(_, Some(range)) => Some(range.end - range.start),
            Kind::Path(path, None) => path.metadata().ok().filter(|file| file.is_file()).map(|file| file.len()),
            Kind::File(file) => file.metadata().ok().map(|file| file.len()),
            _ => None,
        }
    }

    pub(crate) fn is_stdin(&self) -> bool {
        matches!(self.kind, Kind::Stdin)
    }

    /// Returns this input for one run. Files and memory can be read again, and a stream cannot.
    pub(crate) fn for_one_run(&mut self) -> Input<'a> {
        let kind = match &self.kind {
            Kind::Path(path, range) => Kind::Path(path.clone(), range.clone()),
            #[cfg(feature = "python")]
            Kind::Array(header, data) => Kind::Array(header.clone(), data),
            Kind::Bytes(bytes) => Kind::Bytes(bytes),
            Kind::Stdin | Kind::File(_) | Kind::Reader(_) | Kind::Spent => {
                std::mem::replace(&mut self.kind, Kind::Spent)
            }
        };
        Input { name: self.name.clone(), kind, in_folder: self.in_folder, resume: self.resume.clone() }
    }

    /// Whether opening or reading this could wait for another process.
    fn may_block(&self) -> bool {
        match &self.kind {
            Kind::Path(path, _) => path.metadata().is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir()),
            Kind::Stdin | Kind::Reader(_) => true,
            _ => false,
        }
    }

    fn read(self, context: &'a Context, out: &mut Output<'a>) {
        let location = Location::new(context, self.name, self.in_folder);
        let source = match self.kind {
            Kind::Path(path, _) if location.leaves_out(|| &path) => return,
            Kind::Spent => return location.fail(Error::usage("a stream can be read only once"), out),
            Kind::Path(path, None) if path.is_dir() => return folder::read(&location, path, open::read, out),
            Kind::Path(path, None) if enclosing_archive(&path).is_some() => {
                return open::read_member_path(&location, &path, out);
            }
            Kind::Path(path, range) => Source::from_path(context, &path).map(|source| source.narrow(range)),
            #[cfg(feature = "python")]
            Kind::Array(header, data) => return array::read_memory(&location, &header, data, out),
            Kind::File(file) => Source::from_file(context, file),
            Kind::Stdin => files::stdin().and_then(|file| Source::from_inherited(context, file)),
            Kind::Bytes(bytes) => Ok(Source::from_memory(context, bytes)),
            Kind::Reader(reader) => Ok(Source::Stream(reader)),
        };
        match (source, self.resume) {
            (Ok(source), None) => open::read(&location, source, out),
            (Ok(source), Some(resume)) => open::resume(&location, source, &resume, out),
            (Err(error), _) => location.fail(error, out),
        }
    }
}

impl<P: AsRef<Path>> From<P> for Input<'_> {
    fn from(path: P) -> Self {
        Input::path(path.as_ref())
    }
}

impl std::fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Input").field(&self.name).finish()
    }
}

impl Context {
    /// Reads `inputs` as one run of cases. Batches are rendered in parallel and written in order.
    pub fn run<'a, P: Piece>(
        &'a self,
        inputs: Vec<Input<'a>>,
        render: &(dyn Fn(Batch) -> P + Sync),
        write: &mut (dyn FnMut(P) -> Flow + Send),
    ) -> Result<()> {
        self.settings.check()?;
        let (mut boards, mut complete) = (0, true);
        let render = |batch: Batch| {
            let len = batch.cases();
            (render(batch), len)
        };
        pipeline::run(&self.settings, &self.ended, self.task_for(inputs.into_iter()), &render, &mut |(piece, len)| {
            boards += len;
            self.cancel.check().and_then(|()| write(piece)).inspect(|flow| complete = flow.is_continue())
        })?;
        match self.settings.expected_boards {
            Some(expected) if complete && boards != expected => {
                Err(Error::data(format!("found {} in the split, expected {expected}", plural(boards, "board"))))
            }
            _ => Ok(()),
        }
    }

    fn task_for<'a>(&'a self, mut inputs: std::vec::IntoIter<Input<'a>>) -> Task<'a> {
        Task::new(0, move |out| {
            let Some(input) = inputs.next() else { return };
            let may_block = input.may_block();
            let task = Task::new(OPENING_WEIGHT, move |out| input.read(self, out));
            out.then(if may_block { task.when_first() } else { task });
            if inputs.len() > 0 {
                out.then(self.task_for(inputs));
            }
        })
    }
}
