//! Where a file lies: its name, and the containers around it.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::context::Context;
use super::detect::Format;
#[cfg(feature = "archives")]
use super::detect::Naming;
use super::member_path::{Match, MemberSearch};
use crate::batch::Severity;
use crate::error::Error;
#[cfg(feature = "archives")]
use crate::error::Topic;
use crate::pipeline::{Output, Task};
use crate::system::FileId;

/// The memory that is reserved for a task that opens files, whose results are not known yet.
pub(super) const OPENING_WEIGHT: usize = 1 << 20;

/// A file's name, and the folders, archives and compression around it.
#[derive(Clone)]
pub(super) struct Location<'a> {
    pub context: &'a Context,
    pub name: Arc<str>,
    /// The length that an archive gives for a member that is read as a stream.
    pub declared_len: Option<u64>,
    /// The number of archives and compressed streams around the file.
    pub nesting: u8,
    /// Whether the bytes come from a decompressor, so that the name has an ending too many.
    pub decompressed: bool,
    /// Whether any member of the enclosing folder or archive was in a known format. `None` outside one.
    any_data: Option<Arc<AtomicBool>>,
    /// Set while the input is a path that goes on into this file.
    pub search: Option<MemberSearch>,
}

impl<'a> Location<'a> {
    pub fn new(context: &'a Context, name: Arc<str>, is_member: bool) -> Self {
        Location {
            context,
            name,
            declared_len: None,
            nesting: 0,
            decompressed: false,
            any_data: is_member.then(Arc::default),
            search: None,
        }
    }

    pub fn member(&self, name: &str) -> Self {
        let name = [self.name.trim_end_matches('/'), "/", name.trim_start_matches("./")].concat().into();
        Location {
            name,
            declared_len: None,
            decompressed: false,
            any_data: self.any_data.clone(),
            search: None,
            ..*self
        }
    }

    /// Returns the location of a member of this archive, or `None` if the input's path names another one.
    #[cfg_attr(not(feature = "archives"), expect(dead_code))]
    pub fn wanted_member(&self, name: &str) -> Option<Self> {
        let Some(search) = &self.search else { return Some(self.member(name)) };
        let named = Location { name: search.outcome.name.clone(), ..self.member(name) };
        Some(match search.compare(name)? {
            Match::Exact => named,
            Match::InFolder(name) => {
                Location { any_data: Some(search.outcome.any_data.clone()), ..named }.member(&name)
            }
            Match::Nested(search) => Location { search: Some(search), ..self.member(name) },
        })
    }

    /// Returns the location of the content of this archive or compressed stream.
    pub fn nested(&self) -> Self {
        Location { nesting: self.nesting + 1, declared_len: None, ..self.clone() }
    }

    /// Returns the location of the bytes that this file's decompressor gives.
    #[cfg(feature = "compression")]
    pub fn after_decompression(&self) -> Self {
        Location { decompressed: true, ..self.nested() }
    }

    #[cfg(feature = "archives")]
    pub fn with_len(self, len: u64) -> Self {
        Location { declared_len: Some(len), ..self }
    }

    /// Whether the file lies in a folder or archive, where not every file need hold boards.
    pub fn is_member(&self) -> bool {
        self.any_data.is_some()
    }

    /// Whether the file at `path()` is the run's own output, which a folder does not contribute.
    pub fn leaves_out<P: AsRef<Path>>(&self, path: impl FnOnce() -> P) -> bool {
        let is_output =
            self.context.settings.left_out.is_some_and(|output| FileId::at(path().as_ref()).ok() == Some(output));
        let is_left_out = is_output && self.is_member();
        if is_left_out {
            self.note_data();
        }
        is_left_out
    }

    pub fn fail(&self, error: impl Into<Error>, out: &mut Output) {
        self.note_data();
        out.fault(error.into().in_file(&self.name), Severity::Damage, 0);
    }

    /// Counts a member that holds no boards.
    pub fn skip(&self) {
        self.context.inventory().skip(&self.name);
    }

    /// Counts a link within an archive, whose target cannot be read a second time.
    #[cfg(feature = "archives")]
    pub fn skip_link(&self, out: &mut Output) {
        self.skip();
        if Naming::of(&self.name, false) != Naming::Document {
            let warning = Error::data("a link in an archive is not followed").about(Topic::Link);
            out.fault(warning.in_file(&self.name), Severity::Warning, 0);
        }
    }

    /// Reports a member that replaces an earlier one of its name, whose boards have been handed on already.
    #[cfg(feature = "archives")]
    pub fn refuse_repeat(&self, out: &mut Output) {
        self.fail(
            Error::data("the archive also has an older version of this member; unpack it to keep the newest"),
            out,
        );
    }

    fn note_data(&self) {
        if let Some(any_data) = self.any_data.as_ref().filter(|any_data| !any_data.load(Ordering::Relaxed)) {
            any_data.store(true, Ordering::Relaxed);
        }
    }

    pub fn note(&self, format: Format) {
        self.context.inventory().note(format, self.any_data.is_none());
        if format.holds_boards() {
            self.note_data();
        }
    }

    /// Calls `list` to schedule the members of a folder or archive. It is an error if no member of
    /// the outermost one holds boards.
    pub fn enter(&self, format: Format, out: &mut Output<'a>, list: impl FnOnce(Location<'a>, &mut Output<'a>)) {
        self.note(format);
        if self.search.is_some() {
            return list(self.clone(), out);
        }
        let any_data = self.any_data.clone().unwrap_or_default();
        list(Location { any_data: Some(any_data.clone()), ..self.clone() }, out);
        if self.any_data.is_none() {
            let location = self.clone();
            let check = move |out: &mut Output| {
                if !any_data.load(Ordering::Relaxed) {
                    location.fail(
                        Error::data(format!("found no boards: no file in this {} is in a known format", format.name())),
                        out,
                    );
                }
            };
            out.then(Task::new(0, check).when_first());
        }
    }
}
