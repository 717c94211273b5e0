//! The flags that the `go` commands share.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::board::{Color, Size};
use crate::error::{Error, Result};
use crate::go::classic::player::Part;
use crate::go::classic::player::resign::Resignation;
use crate::go::protocols::gtp::MAX_SIDE;
use crate::go::rules::Assumed;
use crate::go::{Analyst, Game, Level, Library, Params, Player};
use crate::record::RuleSet;

pub(super) const USUAL_KOMI: f32 = 6.5;

#[derive(clap::Args)]
pub(super) struct AnalystArgs {
    /// The level, 1 to 9: whose values to judge by, and how deep a player reads [default: 5]
    #[arg(long, value_name = "N", value_parser = parse_level)]
    level: Option<Level>,
    /// Parameters that `go fit` wrote [default: the shipped ones]
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
}

impl AnalystArgs {
    pub fn files(&self) -> [&Option<PathBuf>; 1] {
        [&self.params]
    }

    pub fn analyst(&self) -> Result<Analyst> {
        Ok(Analyst::new(load_params(self.params.as_deref())?, self.level.unwrap_or_default()))
    }
}

#[derive(clap::Args)]
pub(super) struct PlayerArgs {
    #[command(flatten)]
    analyst: AnalystArgs,
    /// A pattern library that `go learn` wrote [default: the shipped one]
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// Choose moves without this part, to measure what it adds
    #[arg(long, value_enum, value_name = "PART")]
    without: Option<Part>,
}

impl PlayerArgs {
    pub fn files(&self) -> [&Option<PathBuf>; 2] {
        [&self.analyst.params, &self.library]
    }

    pub fn player(&self, seed: u64) -> Result<Player> {
        let library =
            self.library.as_deref().map(|path| load(path, Library::MAX_BYTES, Library::from_bytes)).transpose()?;
        Ok(Player { without: self.without, ..Player::new(self.analyst.analyst()?, library.unwrap_or_default(), seed) })
    }
}

#[derive(clap::Args)]
pub(super) struct SeedArgs {
    /// The same seed gives the same result
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

#[derive(clap::Args)]
pub(super) struct ResignArgs {
    /// Resign when the win probability stays under this; 0 plays every game out
    #[arg(long, value_name = "P", default_value_t = 0.2, value_parser = parse_probability)]
    resign: f32,
}

impl ResignArgs {
    pub fn resignation(&self) -> Resignation {
        Resignation::new(self.resign)
    }
}

/// For a new game.
#[derive(clap::Args)]
pub(super) struct BoardArgs {
    /// The side of the board, 2 to 25
    #[arg(long, value_name = "N", default_value = "19", value_parser = parse_size)]
    size: Size,
    /// The points that White gets [default: 6.5, or 0.5 with a handicap]
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true, value_parser = parse_komi)]
    komi: Option<f32>,
    /// The rules: japanese, chinese, aga, new-zealand, tromp-taylor, or KataGo's notation
    #[arg(long, default_value = "japanese", value_parser = parse_rules)]
    rules: RuleSet,
}

impl BoardArgs {
    pub fn game(&self, has_handicap: bool) -> Game {
        Game::new(self.size, self.komi.unwrap_or(if has_handicap { 0.5 } else { USUAL_KOMI })).with_rule_set(self.rules)
    }
}

#[derive(clap::Args)]
pub(super) struct TermsArgs {
    /// The komi where the input gives none [default: 0 for a record or in GTP, else 6.5]
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true, value_parser = parse_komi)]
    komi: Option<f32>,
    /// The rules where the input names none: japanese, chinese, aga, new-zealand, tromp-taylor, or KataGo's notation
    #[arg(long, default_value = "japanese", value_parser = parse_rules)]
    rules: RuleSet,
}

impl TermsArgs {
    pub fn assumed(&self) -> Assumed {
        Assumed { komi: self.komi, rules: self.rules }
    }
}

pub(super) fn parse_level(text: &str) -> Result<Level> {
    text.parse().ok().and_then(Level::new).ok_or_else(|| Error::usage("levels go from 1 to 9"))
}

pub(super) fn parse_color(text: &str) -> Result<Color> {
    crate::go::rules::color_named(text).ok_or_else(|| Error::usage("expected black or white"))
}

fn parse_rules(text: &str) -> Result<RuleSet> {
    RuleSet::parse(text).ok_or_else(|| {
        Error::usage("expected japanese, korean, chinese, aga, new-zealand, tromp-taylor, or KataGo's notation")
    })
}

fn parse_size(text: &str) -> Result<Size> {
    let side = text.parse().ok().filter(|side| (2..=MAX_SIDE).contains(side));
    side.and_then(Size::square).ok_or_else(|| Error::usage(format!("expected a side from 2 to {MAX_SIDE}")))
}

fn parse_probability(text: &str) -> Result<f32> {
    text.parse()
        .ok()
        .filter(|chance| (0.0..=1.0).contains(chance))
        .ok_or_else(|| Error::usage("expected a number from 0 to 1"))
}

fn parse_komi(text: &str) -> Result<f32> {
    let komi = text.parse().ok().filter(|komi: &f32| komi.abs() <= Game::MAX_KOMI);
    komi.ok_or_else(|| Error::usage(format!("expected a number from -{0} to {0}", Game::MAX_KOMI)))
}

/// Without a path, the shipped ones.
pub(super) fn load_params(path: Option<&Path>) -> Result<Params> {
    path.map_or_else(|| Ok(Params::default()), |path| load(path, Params::MAX_BYTES, Params::from_bytes))
}

/// Reads a whole file of at most `limit` bytes, and parses it.
fn load<T>(path: &Path, limit: u64, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let read = || {
        let mut bytes = Vec::new();
        if File::open(path)?.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            return Err(Error::data(format!("the file is over {} MiB, which none of its kind is", limit >> 20)));
        }
        parse(&bytes)
    };
    read().map_err(|error| error.in_file(path.display()))
}
