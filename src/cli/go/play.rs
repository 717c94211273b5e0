//! `stonecount go play`.

use std::path::PathBuf;

use super::engines::EngineArgs;
use super::settings::{BoardArgs, ResignArgs};
use crate::board::Color;
use crate::cli::Status;
use crate::cli::interrupt::GameSaver;
use crate::error::{Error, Result};
use crate::go::play::dialogue::Dialogue;
use crate::go::play::resign::Resignation;
use crate::go::rules::parse_color;
use crate::go::rules::{Game, handicap};
use crate::output::Guard;
use crate::record::Field;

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
    /// Save the game as a new SGF file when it ends, or when you quit or press Ctrl-C
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    resign: ResignArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: &Args) -> Result<Status> {
    let mut game = args.board.game(args.handicap.is_some_and(|stones| stones > 0));
    if let Some(stones) = args.handicap.filter(|&stones| stones > 1) {
        let refusal = || Error::usage(format!("a {} board has no handicap of {stones} stones", game.grid().size));
        game = game.with_handicap(&handicap::fixed(game.grid(), stones).ok_or_else(refusal)?);
    }
    let guard = Guard::new().reads_stdin().reads_files(args.engine.files());
    let mut out = guard.stdout()?;
    let record = args.output.as_deref().map(|path| guard.create_new(path)).transpose()?;
    let engine = args.engine.load()?;
    engine.check_size(game.grid().size).map_err(|error| Error::usage(error.to_string()))?;

    let [black, white] = if args.color == Color::Black { ["You", "stonecount"] } else { ["stonecount", "You"] };
    let sgf = |game: &Game, result: Option<&str>| {
        game.to_sgf(&[(Field::BlackPlayer, black), (Field::WhitePlayer, white), (Field::Result, result.unwrap_or(""))])
            .finish()
    };
    let saver = GameSaver::new(record, sgf(&game, None))?;
    let resignation = Resignation::new(args.resign.resign, engine.precision());
    let on_change = &|game: &Game| saver.update(sgf(game, None));
    let mut dialogue = Dialogue { game, person: args.color, engine, resignation, on_change };
    let result = dialogue.run(&mut std::io::stdin().lock(), &mut out)?;
    saver.update(sgf(&dialogue.game, result.as_deref()));
    drop(dialogue);
    saver.finish().map(|()| Status::Done)
}
