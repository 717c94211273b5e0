//! The names of the files of a data set, such as `set/{part}-{shard}.parquet`.

use std::path::{Component, Path, PathBuf};

use super::file::{Destination, nearest_folder};
use crate::error::{Error, Result};

pub(crate) const PARTS: [&str; 2] = ["train", "valid"];

pub(crate) struct NamePattern(String);

impl NamePattern {
    pub const PART: &str = "{part}";
    pub const SHARD: &str = "{shard}";

    /// Returns `None` for a path that has no placeholder.
    pub fn new(path: &Path) -> Option<NamePattern> {
        path.to_str()
            .map(|text| NamePattern(text.into()))
            .filter(|it| it.has(NamePattern::PART) || it.has(NamePattern::SHARD))
    }

    pub fn has(&self, placeholder: &str) -> bool {
        self.0.contains(placeholder)
    }

    /// Five digits keep the shards in their order when their names are sorted.
    fn path(&self, part: usize, shard: u64) -> PathBuf {
        self.0.replace(NamePattern::PART, PARTS[part]).replace(NamePattern::SHARD, &format!("{shard:05}")).into()
    }

    /// A folder on the disk that the files go to.
    pub fn scratch_folder(&self) -> PathBuf {
        nearest_folder(&self.path(0, 0)).into()
    }

    /// Opens a file, whose folder need not exist yet.
    pub fn open(&self, part: usize, shard: u64) -> Result<Destination> {
        Destination::open_unplaced(self.path(part, shard))
    }

    /// Fails if some file has such a name, since a reader would take it for a part of the new data set.
    pub fn check_unused(&self) -> Result<()> {
        let (pattern, is_fixed) = (Path::new(&self.0), |folder: &&Path| NamePattern::new(folder).is_none());
        let root = pattern.ancestors().find(is_fixed).unwrap_or(pattern);
        let names: Vec<_> = pattern.strip_prefix(root).unwrap_or(pattern).components().collect();
        let new_names = self.path(0, 0);
        let mut new_names = new_names.strip_prefix(nearest_folder(&new_names)).unwrap_or(&new_names).components();
        if new_names.any(|name| name == Component::ParentDir) {
            return Err(Error::usage("`..` cannot follow a folder that is still to be made").in_file(&self.0));
        }
        let fits = |entry: &walkdir::DirEntry| {
            let name = entry.depth().checked_sub(1).and_then(|depth| names[depth].as_os_str().to_str());
            name.is_none_or(|pattern| matches(pattern, &entry.file_name().to_string_lossy()))
        };
        let entries = walkdir::WalkDir::new(Path::new(".").join(root))
            .follow_links(true)
            .max_depth(names.len())
            .sort_by_file_name();
        match entries.into_iter().filter_entry(fits).flatten().find(|entry| entry.depth() == names.len()) {
            Some(entry) => {
                Err(Error::usage("exists, and a data set replaces no file; delete the old set, or give another name")
                    .in_file(entry.path().strip_prefix(".").unwrap_or(entry.path()).display()))
            }
            None => Ok(()),
        }
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    if let Some(rest) = pattern.strip_prefix(NamePattern::PART) {
        PARTS.iter().any(|part| name.strip_prefix(part).is_some_and(|name| matches(rest, name)))
    } else if let Some(rest) = pattern.strip_prefix(NamePattern::SHARD) {
        (1..=name.bytes().take_while(u8::is_ascii_digit).count()).any(|digits| matches(rest, &name[digits..]))
    } else {
        let (mut pattern, mut name) = (pattern.chars(), name.chars());
        let letter = pattern.next();
        letter == name.next() && (letter.is_none() || matches(pattern.as_str(), name.as_str()))
    }
}
