//! The boards of several `.stones` and `.games` files under one run of indices.

use std::path::{Path, PathBuf};

use super::games_file::GamesFile;
use super::packed_file::PackedFile;
use crate::board::{Sides, Size};
use crate::error::{Error, Result};
#[cfg(feature = "go")]
use crate::record::GameRecord;

enum BoardFile {
    Packed(PackedFile),
    Games(GamesFile),
}

pub(crate) struct BoardFiles {
    /// Each file that has boards, with the boards of the files before it.
    files: Vec<(u64, BoardFile)>,
    len: u64,
    sides: Sides,
}

impl BoardFiles {
    pub fn open(paths: &[PathBuf]) -> Result<BoardFiles> {
        BoardFiles::open_with(paths, |path| PackedFile::open(path))
    }

    /// Takes `.games` files only.
    #[cfg(feature = "go")]
    pub fn open_games(paths: &[PathBuf]) -> Result<BoardFiles> {
        BoardFiles::open_with(paths, |path| {
            let refusal = Error::usage("this needs an uncompressed .games file, which `convert` or `write` makes");
            Err(path.metadata().map_or_else(Error::from, |_| refusal).in_file(path.display()))
        })
    }

    fn open_with(paths: &[PathBuf], open_other: impl Fn(&Path) -> Result<PackedFile>) -> Result<BoardFiles> {
        let mut all = BoardFiles { files: Vec::new(), len: 0, sides: Sides::Colors };
        for path in paths {
            let file = match GamesFile::open(path)? {
                Some(games) => BoardFile::Games(games),
                None => BoardFile::Packed(open_other(path)?),
            };
            let (len, sides) = match &file {
                BoardFile::Packed(packed) => (packed.len(), packed.sides()),
                BoardFile::Games(games) => (games.len(), Sides::Colors),
            };
            if len == 0 {
                continue;
            }
            if all.len > 0 && sides != all.sides {
                return Err(sides.refuse_after(all.sides).in_file(path.display()));
            }
            all.files.push((all.len, file));
            (all.len, all.sides) = (all.len + len, sides);
        }
        Ok(all)
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn sides(&self) -> Sides {
        self.sides
    }

    /// Hands `take` the planes of the board at `index`, counted from 0.
    pub fn with_board<T>(&self, index: u64, take: impl FnOnce(Size, &[u8]) -> T) -> Result<T> {
        match self.find(index).ok_or_else(|| Error::no_such_case(index.saturating_add(1), Some(self.len)))? {
            (BoardFile::Packed(packed), index) => packed.with_board(index, take),
            (BoardFile::Games(games), index) => games.with_board(index, take),
        }
    }

    /// Returns the record that the move at `index` belongs to, and the moves that it has before that one.
    #[cfg(feature = "go")]
    pub fn record(&self, index: u64) -> Result<(GameRecord, usize)> {
        match self.find(index) {
            Some((BoardFile::Games(games), index)) => games.record(index),
            _ => Err(Error::no_such_case(index.saturating_add(1), Some(self.len))),
        }
    }

    /// Starts to load the memory of a board that will be wanted soon, on the guess that it has `size`.
    pub fn prefetch(&self, index: u64, size: Size) {
        if let Some((BoardFile::Packed(packed), index)) = self.find(index) {
            packed.prefetch(index, size);
        }
    }

    fn find(&self, index: u64) -> Option<(&BoardFile, u64)> {
        let (before, file) = self.files[..self.files.partition_point(|&(before, _)| before <= index)].last()?;
        (index < self.len).then_some((file, index - before))
    }
}
