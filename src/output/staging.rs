//! Many files that appear together. A folder that is made for them appears whole, by one renaming.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;
use std::{fs, io};

use tempfile::TempDir;

use super::file::{Destination, nearest_folder, temporary_names};
use crate::error::{Error, Result};
use crate::system::scratch::scratch_error;

/// So many files stay open and without a name, so that not even a kill leaves them behind.
const MAX_OPEN_FILES: usize = 128;

#[derive(Default)]
pub(crate) struct Staging {
    open: Vec<Destination>,
    /// For each existing folder that gets something, a hidden one in it that holds that meanwhile.
    hidden: BTreeMap<PathBuf, TempDir>,
}

impl Staging {
    /// Takes a file that is whole.
    pub fn add(&mut self, file: Destination) -> Result<()> {
        self.open.push(file);
        if self.open.len() > MAX_OPEN_FILES { self.hide_open_files() } else { Ok(()) }
    }

    fn hide_open_files(&mut self) -> Result<()> {
        for file in self.open.drain(..) {
            let path = PathBuf::from(file.name());
            let folder = nearest_folder(&path);
            let hidden = match self.hidden.entry(folder.into()) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    entry.insert(temporary_names().tempdir_in(folder).map_err(|error| scratch_error(error, folder))?)
                }
            };
            let staged = hidden.path().join(path.strip_prefix(folder).unwrap_or(&path));
            staged
                .parent()
                .map_or(Ok(()), fs::create_dir_all)
                .map_err(|error| Error::from(error).in_file(file.name()))?;
            file.commit_as(staged)?;
        }
        Ok(())
    }

    /// Gives all files their names, unless one is taken.
    pub fn commit(mut self) -> Result<()> {
        self.hide_open_files()?;
        let mut moves = Vec::new();
        for (folder, hidden) in &self.hidden {
            for entry in fs::read_dir(hidden)
                .and_then(Iterator::collect::<io::Result<Vec<_>>>)
                .map_err(|error| scratch_error(error, folder))?
            {
                moves.push((entry.path(), folder.join(entry.file_name())));
            }
        }
        if let Some((_, taken)) = moves.iter().find(|(_, path)| path.symlink_metadata().is_ok()) {
            return Err(Error::usage("another program has taken this name meanwhile; nothing was written")
                .in_file(taken.display()));
        }
        for (done, (staged, path)) in moves.iter().enumerate() {
            if let Err(error) = fs::rename(staged, path) {
                moves[..done].iter().for_each(|(staged, path)| _ = fs::rename(path, staged));
                return Err(Error::from(error).in_file(path.display()));
            }
        }
        Ok(())
    }
}
