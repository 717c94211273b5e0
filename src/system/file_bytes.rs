//! Random access to the bytes of a file: mapped where that is possible, and else read.

use std::borrow::Cow;
use std::fs::File;
use std::io;

use super::map::{self, Mapping};
use super::os::files;

pub(crate) enum FileBytes {
    /// The file is closed, so that many can be open at once.
    Mapped(Mapping),
    Unmapped {
        file: File,
        len: u64,
    },
}

impl FileBytes {
    pub fn new(file: File) -> io::Result<FileBytes> {
        let len = file.metadata()?.len();
        let mapping = map::address_space_allows(len).then(|| Mapping::new(&file, 0, len as usize)).flatten();
        Ok(mapping.map_or(FileBytes::Unmapped { file, len }, FileBytes::Mapped))
    }

    pub fn len(&self) -> u64 {
        match self {
            FileBytes::Mapped(mapping) => mapping.len() as u64,
            FileBytes::Unmapped { len, .. } => *len,
        }
    }

    pub fn mapping(&self) -> Option<&Mapping> {
        if let FileBytes::Mapped(mapping) = self { Some(mapping) } else { None }
    }

    /// Returns `len` bytes from `offset`, or as many as the file has there.
    #[inline]
    pub fn read(&self, offset: u64, len: usize) -> io::Result<Cow<'_, [u8]>> {
        let start = offset.min(self.len());
        let len = (self.len() - start).min(len as u64) as usize;
        match self {
            FileBytes::Mapped(mapping) => Ok(mapping[start as usize..][..len].into()),
            FileBytes::Unmapped { file, .. } => {
                let mut bytes = vec![0; len];
                files::read_exact_at(file, &mut bytes, start).map(|()| bytes.into())
            }
        }
    }

    /// Fails if the bytes that were read may not be the file's. Call it after using them.
    pub fn check_intact(&self) -> io::Result<()> {
        match self.mapping() {
            Some(mapping) if mapping.is_lost() => Err(io::Error::other("the file was truncated while it was open")),
            _ => Ok(()),
        }
    }
}
