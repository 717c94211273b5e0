//! `stonecount go play`.

use std::path::PathBuf;

use super::settings::{BoardArgs, PlayerArgs, ResignArgs, SeedArgs, parse_color};
use crate::board::Color;
use crate::cli::{Status, deliver};
use crate::error::{Error, Result};
use crate::go::play::dialogue::Dialogue;
use crate::go::protocols::sgf::Sgf;
use crate::go::rules::handicap;
use crate::output::Destination;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Your side
    #[arg(long, value_name = "black|white", default_value = "black", value_parser = parse_color)]
    color: Color,
    #[command(flatten)]
    board: BoardArgs,
    /// The stones that Black starts with, 2 to 9
    #[arg(long, value_name = "N")]
    handicap: Option<usize>,
    /// Save the game as a new SGF file when it ends or you leave
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    player: PlayerArgs,
    #[command(flatten)]
    resign: ResignArgs,
    #[command(flatten)]
    seed: SeedArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let record = crate::cli::new_record(args.output.as_deref())?;
    let mut game = args.board.game(args.handicap.is_some_and(|stones| stones > 0));
    if let Some(stones) = args.handicap.filter(|&stones| stones > 1) {
        let refusal = || Error::usage(format!("a {} board has no handicap of {stones} stones", game.grid().size));
        game = game.with_handicap(&handicap::fixed(game.grid(), stones).ok_or_else(refusal)?);
    }
    let mut dialogue = Dialogue {
        game,
        person: args.color,
        player: args.player.player(args.seed.seed)?,
        resignation: args.resign.resignation(),
    };
    let result = dialogue.run(&mut std::io::stdin().lock(), &mut Destination::open(None)?)?;
    let players = if args.color == Color::Black { ["You", "stonecount"] } else { ["stonecount", "You"] };
    record.map_or(Ok(Status::Done), |record| {
        deliver(record, Sgf::of_game(&dialogue.game, players, result.as_deref()).finish())
    })
}
