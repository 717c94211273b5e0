//! The flags that the `go` commands share.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::go::record::Assumed;
use crate::go::{Analyst, Game, Level, Params, Rules};

#[derive(clap::Args)]
pub(super) struct AnalystArgs {
    /// The level, 1 to 9: whose values to judge by, and how deep a player reads [default: 5]
    #[arg(long, value_name = "N", value_parser = parse_level)]
    pub level: Option<Level>,
    /// Parameters that `go fit` wrote [default: the shipped ones]
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
}

impl AnalystArgs {
    pub fn params(&self) -> Result<Params> {
        self.params.as_deref().map_or_else(|| Ok(Params::default()), |path| load(path, Params::MAX_BYTES, Params::from_bytes))
    }

    pub fn has_params(&self) -> bool {
        self.params.is_some()
    }

    pub fn analyst(&self) -> Result<Analyst> {
        Ok(Analyst::new(self.params()?, self.level.unwrap_or_default()))
    }
}

#[derive(clap::Args)]
pub(super) struct TermsArgs {
    /// The komi where the input gives none [default: 0 for a record, else 6.5]
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true, value_parser = parse_komi)]
    komi: Option<f32>,
    /// The way of counting where the input names none
    #[arg(long, value_enum, default_value_t)]
    rules: Rules,
}

impl TermsArgs {
    pub fn assumed(&self) -> Assumed {
        Assumed { komi: self.komi, rules: self.rules }
    }
}

pub(super) fn parse_level(text: &str) -> Result<Level> {
    text.parse().ok().and_then(Level::new).ok_or_else(|| Error::usage("levels go from 1 to 9"))
}

pub(super) fn parse_komi(text: &str) -> Result<f32> {
    let komi = text.parse().ok().filter(|komi: &f32| komi.abs() <= Game::MAX_KOMI);
    komi.ok_or_else(|| Error::usage(format!("expected a number from -{0} to {0}", Game::MAX_KOMI)))
}

/// Reads a whole file of at most `limit` bytes, and parses it.
pub(super) fn load<T>(path: &Path, limit: u64, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let read = || {
        let mut bytes = Vec::new();
        if File::open(path)?.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            return Err(Error::data(format!("the file is over {} MiB, which none of its kind is", limit >> 20)));
        }
        parse(&bytes)
    };
    read().map_err(|error| error.in_file(path.display()))
}
