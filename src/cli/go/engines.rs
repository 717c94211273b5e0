//! The flags that choose an engine and set it up.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::settings::SeedArgs;
use crate::error::{Error, Result};
use crate::go::classic::player::Part;
use crate::go::classic::{Analyst, Level, Library, Params, Player};
use crate::go::engine::Engine;

/// For commands that judge positions and choose no moves.
#[derive(clap::Args)]
pub(super) struct JudgeArgs {
    #[command(flatten)]
    analyst: AnalystArgs,
}

impl JudgeArgs {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.analyst.params.iter()
    }

    pub fn load(&self) -> Result<Box<dyn Engine>> {
        Ok(Box::new(Player::new(self.analyst.analyst()?, Library::default(), 1)))
    }
}

/// For commands that choose moves.
#[derive(clap::Args)]
pub(super) struct EngineArgs {
    #[command(flatten)]
    seed: SeedArgs,
    #[command(flatten)]
    classic: ClassicArgs,
}

impl EngineArgs {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.classic.files()
    }

    pub fn load(&self) -> Result<Box<dyn Engine>> {
        Ok(Box::new(self.classic.player(self.seed.seed)?))
    }
}

#[derive(clap::Args)]
struct AnalystArgs {
    /// The classic engine's playing strength, 1 to 9; it also judges as players of that dan rank would [default: 5]
    #[arg(long, value_name = "N", value_parser = parse_level)]
    level: Option<Level>,
    /// The classic engine's parameters, from `go fit` [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
}

impl AnalystArgs {
    fn analyst(&self) -> Result<Analyst> {
        Ok(Analyst::new(load_params(self.params.as_deref())?, self.level.unwrap_or_default()))
    }
}

#[derive(clap::Args)]
pub(super) struct ClassicArgs {
    #[command(flatten)]
    analyst: AnalystArgs,
    /// The classic engine's pattern library, from `go learn` [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// Leave this part out of the classic engine's choice of moves, to measure what it adds
    #[arg(long, value_enum, value_name = "PART")]
    without: Option<Part>,
}

impl ClassicArgs {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.analyst.params.iter().chain(&self.library)
    }

    pub fn player(&self, seed: u64) -> Result<Player> {
        let library =
            self.library.as_deref().map(|path| load(path, Library::MAX_BYTES, Library::from_bytes)).transpose()?;
        Ok(Player { without: self.without, ..Player::new(self.analyst.analyst()?, library.unwrap_or_default(), seed) })
    }
}

pub(super) fn parse_level(text: &str) -> Result<Level> {
    text.parse().ok().and_then(Level::new).ok_or_else(|| Error::usage("levels go from 1 to 9"))
}

/// Without a path, returns the built-in parameters.
pub(super) fn load_params(path: Option<&Path>) -> Result<Params> {
    path.map_or_else(|| Ok(Params::default()), |path| load(path, Params::MAX_BYTES, Params::from_bytes))
}

/// Reads a whole file of at most `limit` bytes, and parses it.
fn load<T>(path: &Path, limit: u64, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let read = || {
        let mut bytes = Vec::new();
        if File::open(path)?.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            return Err(Error::data(format!("the file is over {} MiB, which is too large for its kind", limit >> 20)));
        }
        parse(&bytes)
    };
    read().map_err(|error| error.in_file(path.display()))
}
