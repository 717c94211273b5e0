//! `stonecount ewn perft` and `stonecount ewn bench`, which exercise the rules alone.

use std::time::Instant;

use serde_json::json;

use super::drawing::percent;
use super::options::{self, Format, PositionArgs};
use crate::cli::{Status, deliver};
use crate::error::Result;
use crate::ewn::rules::{Side, playout};
use crate::output::Guard;
use crate::random::Random;

#[derive(clap::Args)]
pub(super) struct PerftArgs {
    #[command(flatten)]
    at: PositionArgs,
    /// Count sequences of 1 to N moves; N is 9 at most
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=9))]
    depth: u32,
}

#[derive(clap::Args)]
pub(super) struct BenchArgs {
    /// The position that playouts start from, with Blue to roll
    #[arg(long, value_name = "P", allow_hyphen_values = true, default_value = "a5 b5 c5 a4 b4 a3 e1 d1 c1 e2 d2 e3")]
    position: String,
    /// The number of playouts
    #[arg(long, value_name = "N", default_value_t = 5_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    playouts: u64,
    /// The seed of the rolls and moves
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Text, or one line of JSON
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub(super) fn perft(args: &PerftArgs) -> Result<Status> {
    let (position, mut out) = (args.at.position()?, Guard::new().stdout()?);
    for depth in 1..=args.depth {
        let count = if position.winner().is_some() { 0 } else { position.state(args.at.to_move).perft(depth) };
        out.put(format!("{depth} {count}\n").as_bytes())?;
    }
    Ok(Status::Done)
}

pub(super) fn bench(args: &BenchArgs) -> Result<Status> {
    let position = options::position(&args.position)?;
    position.check_unfinished()?;
    let (state, mut random) = (position.state(Side::Blue), Random::new(args.seed));
    let start = Instant::now();
    let lengths = (0..args.playouts).map(|_| u64::from(playout::length(state, &mut random)));
    let (moves, wins) = lengths.fold((0, 0), |(moves, wins), length| (moves + length, wins + length % 2));
    let rate = args.playouts as f64 / start.elapsed().as_secs_f64();
    let [moves, wins] = [moves, wins].map(|sum| sum as f64 / args.playouts as f64);
    let text = match args.format {
        Format::Json => json!({"playouts_per_second": rate, "mean_moves": moves, "blue_wins": wins}).to_string(),
        Format::Text => format!("{rate:.0} playouts a second; {moves:.2} moves a game; Blue wins {}", percent(wins)),
    };
    deliver(Guard::new().stdout()?, text + "\n")
}
