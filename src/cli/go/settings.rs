//! The flags that the `go` commands share.

use crate::board::{Color, Size};
use crate::error::{Error, Result};
use crate::go::bulk::GameDefaults;
use crate::go::play::opponent::Opponent;
use crate::go::play::strength::Strength;
use crate::go::protocols::gtp::MAX_SIDE;
use crate::go::rules::{Assumed, Game, USUAL_KOMI, parse_komi};
use crate::go::{EngineBuilder, LeftToClassic};
use crate::record::Rules;

#[derive(clap::Args)]
pub(super) struct SeedArgs {
    /// The seed of the random numbers; the same seed gives the same result [default: 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl SeedArgs {
    pub fn value(&self) -> u64 {
        self.seed.unwrap_or(EngineBuilder::DEFAULT_SEED)
    }
}

#[derive(clap::Args)]
pub(super) struct OpponentArgs {
    /// How well the network plays, from 1 for a beginner's opponent to 10; no step stands for a human rank
    #[arg(long, value_name = "1..10", value_parser = parse_strength)]
    #[arg(conflicts_with_all = ["visits", "time", "engine", "level", "params", "library", "without"])]
    pub strength: Option<Strength>,
    /// Resign when the win probability stays under this; 0 plays every game out [default: 0.2, or 0.02 with a network]
    #[arg(long, value_name = "P", value_parser = parse_probability)]
    pub resign: Option<f32>,
}

impl OpponentArgs {
    /// A strength needs the network on small boards too.
    pub fn adapt(&self, builder: EngineBuilder) -> EngineBuilder {
        if self.strength.is_some() { builder.left_to_classic(LeftToClassic::LargeBoards) } else { builder }
    }

    pub fn opponent(&self, seed: u64) -> Opponent {
        Opponent::new(self.resign, self.strength, seed)
    }
}

fn parse_strength(text: &str) -> Result<Strength> {
    text.parse().ok().and_then(Strength::new).ok_or_else(|| Error::usage("strengths go from 1 to 10"))
}

/// The board, komi and rules of a new game.
#[derive(clap::Args)]
pub(super) struct BoardArgs {
    /// The side of the board, 2 to 25
    #[arg(long, value_name = "N", default_value = "19", value_parser = parse_size)]
    size: Size,
    /// The points that White gets [default: 6.5, or 0.5 with a handicap]
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true, value_parser = parse_komi)]
    komi: Option<f32>,
    /// The rules: japanese, chinese, aga, new-zealand, tromp-taylor, or KataGo's notation
    #[arg(long, default_value = "japanese")]
    rules: Rules,
}

impl BoardArgs {
    pub fn assumed(&self) -> Assumed {
        Assumed { komi: self.komi, rules: self.rules }
    }

    pub fn game(&self, has_handicap: bool) -> Game {
        Game::new(self.size, self.komi.unwrap_or(if has_handicap { 0.5 } else { USUAL_KOMI })).with_rules(self.rules)
    }
}

/// The komi and rules for inputs that give none.
#[derive(clap::Args)]
pub(super) struct TermsArgs {
    /// The komi where the input gives none [default: the usual one for the rules, handicap and year; 0 for a new game in GTP]
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true, value_parser = parse_komi)]
    komi: Option<f32>,
    /// The rules where the input names none: japanese, chinese, aga, new-zealand, tromp-taylor, or KataGo's notation
    #[arg(long, default_value = "japanese")]
    rules: Rules,
}

impl TermsArgs {
    pub fn assumed(&self) -> Assumed {
        Assumed { komi: self.komi, rules: self.rules }
    }

    pub fn defaults(&self, to_move: Option<Color>) -> GameDefaults {
        GameDefaults { to_move, komi: self.komi, rules: self.rules }
    }
}

fn parse_size(text: &str) -> Result<Size> {
    let side = text.parse().ok().filter(|side| (2..=MAX_SIDE).contains(side));
    side.and_then(Size::square).ok_or_else(|| Error::usage(format!("expected a side from 2 to {MAX_SIDE}")))
}

pub(super) fn parse_probability(text: &str) -> Result<f32> {
    text.parse()
        .ok()
        .filter(|chance| (0.0..=1.0).contains(chance))
        .ok_or_else(|| Error::usage("expected a number from 0 to 1"))
}
