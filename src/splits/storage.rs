//! Access to the files of splits, local or remote.

use std::fs::File;
use std::ops::Range;
use std::path::Path;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::input::{Input, enclosing_archive, list_folder};
use crate::system::os::files;

/// A file as it was when the splits were made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileRef {
    /// The name that results give.
    pub file: String,
    /// An absolute path or a URL.
    pub path: String,
    /// 0 if a server does not state it.
    pub bytes: u64,
    /// A time or ETag that changes when the file does.
    pub stamp: String,
    /// Whether it was found in a folder, and so may be some other kind of file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_folder: bool,
}

impl FileRef {
    /// Returns whether the path is a local one and not a URL.
    pub(super) fn is_local(&self) -> bool {
        Disk::holds(&self.path)
    }

    /// The length and stamp of a member are those of its archive, and it cannot be cut.
    pub(super) fn is_archive_member(&self) -> bool {
        self.is_local() && enclosing_archive(self.path.as_ref()).is_some()
    }

    /// Fails if the file is no longer as it was.
    pub(super) fn check(&self, storage: &dyn Storage) -> Result<()> {
        let (bytes, stamp) = storage.stat(&self.path).map_err(|error| error.in_file(&self.path))?;
        if (bytes, &stamp) != (self.bytes, &self.stamp) {
            return Err(Error::data("the input has changed since the splits were made").in_file(&self.file));
        }
        Ok(())
    }
}

pub trait Storage: Sync {
    /// Returns a file's length, and a stamp that changes when the file does.
    fn stat(&self, path: &str) -> Result<(u64, String)>;

    fn read(&self, path: &str, range: Range<u64>) -> Result<Vec<u8>>;

    /// Whether a range of the file can be read without all that comes before it. If not, the file is not cut.
    fn has_ranges(&self, _path: &str) -> Result<bool> {
        Ok(true)
    }

    /// Returns the file, or a range of it, as an input.
    fn input<'a>(&'a self, file: &FileRef, range: Option<Range<u64>>) -> Input<'a>;
}

/// The local file system, which may be one that machines share.
pub(crate) struct Disk;

impl Disk {
    /// Whether `path` is an absolute path, and so no URL.
    pub fn holds(path: &str) -> bool {
        Path::new(path).has_root()
    }

    /// The file at `path`, or those of the folder there in the order in which they are counted.
    pub fn list(path: &Path) -> impl Iterator<Item = Result<FileRef>> + use<> {
        let describe = |file: &Path, in_folder| {
            let absolute = std::path::absolute(file)?.into_os_string().into_string();
            let path = absolute.map_err(|_| Error::usage("a split cannot hold a path that is not UTF-8"))?;
            let (bytes, stamp) = Disk.stat(&path)?;
            Ok(FileRef { file: files::portable_name(file).into(), path, bytes, stamp, in_folder })
        };
        let in_folder = path.is_dir();
        let members = in_folder.then(|| list_folder(path)).into_iter().flatten();
        members.chain((!in_folder).then(|| Ok(path.into()))).map(move |file| {
            let file = file?;
            describe(&file, in_folder).map_err(|error: Error| error.in_file(file.display()))
        })
    }
}

impl Storage for Disk {
    fn stat(&self, path: &str) -> Result<(u64, String)> {
        let metadata = enclosing_archive(path.as_ref()).unwrap_or(path.as_ref()).metadata()?;
        if !metadata.is_file() {
            return Err(Error::usage("only regular files can be split"));
        }
        let since_1970 = metadata.modified()?.duration_since(UNIX_EPOCH);
        let nanos =
            since_1970.map_or_else(|before| -(before.duration().as_nanos() as i128), |it| it.as_nanos() as i128);
        Ok((metadata.len(), format!("{}.{:09}", nanos.div_euclid(1_000_000_000), nanos.rem_euclid(1_000_000_000))))
    }

    fn read(&self, path: &str, range: Range<u64>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        files::read_exact_at(&File::open(path)?, &mut bytes, range.start)?;
        Ok(bytes)
    }

    fn input<'a>(&'a self, file: &FileRef, range: Option<Range<u64>>) -> Input<'a> {
        Input::path_range(file.path.clone().into(), range)
    }
}
