//! Paths that name a member of an archive, such as `games.tar.zst/train/a.sgf`.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::error::Error;
use crate::system::os::files;

/// Returns the regular file that `path` goes on into, if it does.
pub(crate) fn enclosing_archive(path: &Path) -> Option<&Path> {
    path.metadata().err().filter(|error| error.kind() == files::BELOW_A_FILE)?;
    path.ancestors().skip(1).find(|ancestor| ancestor.is_file())
}

/// The search for the member that a path names.
#[derive(Clone)]
pub(super) struct MemberSearch {
    /// The part of the path that lies within the archive at hand.
    rest: Arc<str>,
    pub outcome: Arc<Outcome>,
}

pub(super) struct Outcome {
    /// The whole path, as the user gave it.
    pub name: Arc<str>,
    found: AtomicBool,
    /// Whether the path names a member that was read, or a folder in which some member holds boards.
    pub any_data: Arc<AtomicBool>,
}

/// How a member relates to the path that is searched for.
pub(super) enum Match {
    Exact,
    /// The path names a folder, and the member lies there under this name.
    InFolder(String),
    /// The path goes on into the member, which must be an archive too.
    Nested(MemberSearch),
}

/// Archivers write the same path as `a/b`, `./a/b` or `/a/b`.
fn components(path: &str) -> Vec<&str> {
    path.split('/').filter(|component| !matches!(*component, "" | ".")).collect()
}

impl MemberSearch {
    pub fn new(name: Arc<str>, within_archive: &Path) -> MemberSearch {
        let outcome = Arc::new(Outcome { name, found: AtomicBool::new(false), any_data: Arc::default() });
        MemberSearch { rest: files::portable_name(within_archive).into(), outcome }
    }

    /// Returns `None` for a member that is not wanted.
    pub fn compare(&self, member: &str) -> Option<Match> {
        let (wanted, member) = (components(&self.rest), components(member));
        if let Some(below) = member.strip_prefix(&wanted[..]) {
            self.outcome.found.store(true, Ordering::Relaxed);
            self.outcome.any_data.fetch_or(below.is_empty(), Ordering::Relaxed);
            return Some(if below.is_empty() { Match::Exact } else { Match::InFolder(below.join("/")) });
        }
        let rest = wanted.strip_prefix(&member[..])?.join("/").into();
        Some(Match::Nested(MemberSearch { rest, outcome: self.outcome.clone() }))
    }
}

impl Outcome {
    /// Returns the error to report once the whole archive has been read, if there is one.
    pub fn error(&self) -> Option<Error> {
        if !self.found.load(Ordering::Relaxed) {
            return Some(io::Error::new(io::ErrorKind::NotFound, "the archive has no such member").into());
        }
        let message = "found no boards: no file in this folder is in a known format";
        (!self.any_data.load(Ordering::Relaxed)).then(|| Error::data(message))
    }
}
