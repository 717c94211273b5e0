//! What a conversion is asked to keep and to write.

use std::path::{Path, PathBuf};

use crate::board::Sides;
use crate::dataset::{Arrangement, Criteria, Filter, Layout, Target};
use crate::error::{Error, Result, message, setting};
use crate::output::NamePattern;
use crate::output::tables::{Column, Schema, TableFormat};
use crate::settings::Symbols;

/// The format that [`Scan::write`](crate::Scan::write) writes, and which of the boards or games it keeps.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct WriteOptions {
    format: Option<String>,
    symbols: Option<Symbols>,
    /// Whether a name that stands for no format gives `.stones`.
    pub(crate) or_stones: bool,
    unique: bool,
    symmetries: bool,
    sample: Option<u64>,
    columns: Option<Vec<Column>>,
    pub(super) excluded: Vec<PathBuf>,
    pub(super) arrangement: Arrangement,
    pub(super) index: Option<PathBuf>,
    meta: bool,
}

impl WriteOptions {
    /// Names the format, if not the file's ending: `text`, `stones`, `parquet` and so on. `.gz` or `.zst` may follow.
    pub fn format(self, format: &str) -> Self {
        WriteOptions { format: Some(format.into()), ..self }
    }

    /// Sets the symbols of text, or the values of an array.
    pub fn symbols(self, symbols: Symbols) -> Self {
        WriteOptions { symbols: Some(symbols), ..self }
    }

    /// Keeps only the first of equal boards, or of duplicate games.
    pub fn unique(self, unique: bool) -> Self {
        WriteOptions { unique, ..self }
    }

    /// With [`unique`](Self::unique) or [`exclude`](Self::exclude), takes the rotations and reflections of a board as equal.
    pub fn symmetries(self, symmetries: bool) -> Self {
        WriteOptions { symmetries, ..self }
    }

    /// Drops the boards, or the games, that this input has. It is read with the scan's settings, but without its conditions.
    pub fn exclude(mut self, path: impl Into<PathBuf>) -> Self {
        self.excluded.push(path.into());
        self
    }

    /// Keeps this many boards or games, drawn at random.
    pub fn sample(self, size: u64) -> Self {
        WriteOptions { sample: Some(size), ..self }
    }

    /// Writes them in a random order. They wait on the output's disk, so memory does not grow with their number.
    pub fn shuffle(mut self, shuffle: bool) -> Self {
        self.arrangement.shuffle = shuffle;
        self
    }

    /// Gives each game this chance to be in the part `valid`, and not in `train`. The name must have `{part}`.
    pub fn valid_share(mut self, share: f64) -> Self {
        self.arrangement.valid_share = Some(share);
        self
    }

    /// Starts another file after so many boards or games. The name must have `{shard}`.
    pub fn shard_rows(mut self, rows: u64) -> Self {
        self.arrangement.shard_rows = Some(rows);
        self
    }

    /// Sets the seed of the sample, the parts and the shuffle.
    pub fn seed(mut self, seed: u64) -> Self {
        self.arrangement.seed = seed;
        self
    }

    /// Chooses the columns of a table or an `.npz`. With any other format, they are added to the index.
    pub fn columns(self, columns: &[Column]) -> Self {
        WriteOptions { columns: Some(columns.into()), ..self }
    }

    /// Also writes a table with a row for each board that is kept. `meta` adds the players and so on.
    pub fn index(self, path: impl Into<PathBuf>, meta: bool) -> Self {
        WriteOptions { index: Some(path.into()), meta, ..self }
    }

    pub(super) fn layout(&self, path: &Path, threads: usize) -> Result<Layout> {
        let target =
            Target::choose(self.format.as_deref(), Some(path), self.or_stones)?.with_symbols(self.symbols.clone())?;
        let (mut columns, mut of_index) = (Vec::new(), Column::OF_INDEX.to_vec());
        if target.has_columns() {
            columns = self.columns.clone().unwrap_or(Column::OF_BOARDS.into());
            Schema::of(&columns, Sides::Colors).check()?;
        } else if self.columns.is_some() && self.index.is_none() {
            let advice = "; write .parquet, .arrow, .npz, .csv or .jsonl";
            return Err(Error::usage(message!["this format has no place for ", setting("columns"), advice]));
        } else {
            of_index.extend(self.columns.iter().flatten().filter(|column| !Column::OF_INDEX.contains(column)));
            Schema::of(&of_index, Sides::Colors).check()?;
        }
        let format_of = |path: &Path| TableFormat::by_ending(path).unwrap_or(TableFormat::Csv);
        let index = self.index.as_deref().map(|path| (format_of(path), Column::with_meta(&of_index, self.meta)));
        Ok(Layout { target, columns, index, threads })
    }

    pub(super) fn criteria(&self, filter: Filter, is_search: bool, whole_games: bool) -> Result<Criteria> {
        let (&WriteOptions { unique, symmetries, sample, .. }, excludes) = (self, !self.excluded.is_empty());
        if symmetries && !unique && !excludes {
            return Err(Error::usage(message![
                setting("symmetries"),
                " needs ",
                setting("unique"),
                " or ",
                setting("exclude")
            ]));
        }
        Ok(Criteria {
            filter,
            is_search,
            unique,
            excludes,
            symmetries,
            sample,
            seed: self.arrangement.seed,
            whole_games,
        })
    }

    /// The names of many files and of their indices, or none if `path` names one file.
    pub(super) fn name_patterns(&self, path: &Path) -> Result<Vec<NamePattern>> {
        let Arrangement { valid_share, shard_rows, .. } = self.arrangement;
        if valid_share.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
            return Err(Error::usage(message![setting("valid_share"), " must be from 0 to 1"]));
        } else if shard_rows == Some(0) {
            return Err(Error::usage(message![setting("shard_rows"), " must be at least 1"]));
        } else if self.index.as_deref() == Some(path) {
            return Err(Error::usage("two outputs cannot go to one file").in_file(path.display()));
        }
        let paths: Vec<_> = [path].into_iter().chain(self.index.as_deref()).collect();
        let required = [
            ("valid_share", valid_share.is_some(), NamePattern::PART),
            ("shard_rows", shard_rows.is_some(), NamePattern::SHARD),
        ];
        for (name, _, placeholder) in required.into_iter().filter(|&(_, is_set, _)| is_set) {
            if let Some(path) =
                paths.iter().find(|path| NamePattern::new(path).is_none_or(|pattern| !pattern.has(placeholder)))
            {
                let advice = format!(
                    " makes several files, so the name needs {placeholder}, as in set/{{part}}-{{shard}}.parquet"
                );
                return Err(Error::usage(message![setting(name), advice]).in_file(path.display()));
            }
        }
        let patterns: Vec<_> = paths.iter().filter_map(|path| NamePattern::new(path)).collect();
        if !patterns.is_empty() && patterns.len() < paths.len() {
            return Err(Error::usage("the output and its index need the same placeholders in their names"));
        }
        patterns.iter().try_for_each(NamePattern::check_unused).map(|()| patterns)
    }
}
