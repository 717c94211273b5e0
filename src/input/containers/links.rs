//! Decides which links a walk through a folder follows, so that it reads nothing twice.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

/// These folders hold copies of the files around them, which must not be counted twice.
pub(super) const VERSION_CONTROL: [&str; 3] = [".git", ".hg", ".svn"];

/// The real paths of the folder that is read, and of the folders outside it that links have led to.
pub(super) struct Trees(HashSet<PathBuf>);

/// Whether a walk through `tree` comes to `path` without a link.
pub(super) fn reaches(tree: &Path, path: &Path) -> bool {
    let is_left_out = |name: &std::ffi::OsStr| VERSION_CONTROL.iter().any(|left_out| name == *left_out);
    path.strip_prefix(tree).is_ok_and(|below| !below.iter().any(is_left_out))
}

/// Returns `path` without links. A file system that cannot tell, as some on Windows, has none.
pub(super) fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| path.metadata().and_then(|_| std::path::absolute(path)))
}

impl Trees {
    pub fn new(root: PathBuf) -> Trees {
        Trees(HashSet::from([root]))
    }

    /// Whether to enter the folder with this real path. Links must be asked about in the order of the walk.
    pub fn admit(&mut self, real: &Path, is_link: bool) -> bool {
        if !is_link {
            return !self.0.contains(real);
        }
        !real.ancestors().any(|tree| self.0.contains(tree) && reaches(tree, real)) && self.0.insert(real.into())
    }
}
