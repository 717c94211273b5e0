//! `stonecount go play`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::engines::EngineArgs;
use super::settings::{BoardArgs, OpponentArgs};
use crate::board::Color;
use crate::cli::console::Console;
use crate::cli::interrupt::GameSaver;
use crate::cli::lines::Prompter;
use crate::cli::reading::input;
use crate::cli::{Status, deliver, random_seed};
use crate::error::{Error, Result, printable};
use crate::go::bulk::load_game;
use crate::go::play::dialogue::{Dialogue, Surroundings};
use crate::go::rules::{Game, game_after, handicap, parse_color};
use crate::input::detect::Format;
use crate::output::{Destination, Guard};
use crate::record::Field;

/// The person's name in a record.
const PERSON: &str = "You";

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    opponent: OpponentArgs,
    /// Your side [default: black; with --resume the side that you had, or else the side to move]
    #[arg(long, value_name = "black|white", value_parser = parse_color)]
    color: Option<Color>,
    /// Go on from the end of this game record
    #[arg(long, value_name = "FILE", conflicts_with_all = ["size", "handicap"])]
    resume: Option<PathBuf>,
    #[command(flatten)]
    board: BoardArgs,
    /// The stones that Black starts with, 2 to 9
    #[arg(long, value_name = "N")]
    handicap: Option<usize>,
    /// Save the game as a new SGF file when it ends, or when you quit or press Ctrl-C
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Let the engine give the reason for each move, with the lead and the play that it expects
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    engine: EngineArgs,
    /// The seed of the engine's choices; two games with the same --seed and moves are the same [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Args {
    fn guard(&self) -> Guard {
        Guard::new().reads_stdin().reads_files(self.engine.builder(None).files()).reads_files(&self.resume)
    }

    /// The game so far, and the person's side in it.
    fn start(&self, console: &Console) -> Result<(Game, Color)> {
        if let Some(file) = &self.resume {
            let record = load_game(input(file), 1, console)?.record;
            let game = game_after(&record, usize::MAX, self.board.assumed());
            let named = [(Color::Black, Field::BlackPlayer), (Color::White, Field::WhitePlayer)];
            let had = named.into_iter().find(|&(_, field)| record.info.text(field) == Some(PERSON));
            let person = self.color.or(had.map(|(color, _)| color)).unwrap_or(game.to_move);
            return Ok((game, person));
        }
        let mut game = self.board.game(self.handicap.is_some_and(|stones| stones > 0));
        if let Some(stones) = self.handicap.filter(|&stones| stones > 1) {
            let refusal = || Error::usage(format!("a {} board has no handicap of {stones} stones", game.grid().size));
            game = game.with_handicap(&handicap::fixed(game.grid(), stones).ok_or_else(refusal)?);
        }
        Ok((game, self.color.unwrap_or(Color::Black)))
    }
}

fn to_sgf(game: &Game, person: Color, result: &str) -> String {
    let [black, white] = if person == Color::Black { [PERSON, "stonecount"] } else { ["stonecount", PERSON] };
    game.to_sgf(&[(Field::BlackPlayer, black), (Field::WhitePlayer, white), (Field::Result, result)]).finish()
}

struct Terminal<'a> {
    args: &'a Args,
    person: Color,
    out: Destination,
    prompter: Prompter,
    /// The file of `--output`.
    saver: GameSaver,
    /// The names that `save` has made, which it may replace.
    saved: Vec<String>,
}

impl Write for Terminal<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Surroundings for Terminal<'_> {
    fn ask(&mut self, prompt: &str) -> Result<Option<String>> {
        while let Some(line) = self.prompter.ask(prompt, &mut self.out)? {
            match line.text() {
                Ok(text) => return Ok(Some(text.into())),
                Err(error) => writeln!(self.out, "Try again: {error}")?,
            }
        }
        Ok(None)
    }

    fn save(&mut self, game: &Game, name: &str) -> Result<String> {
        let (guard, name) = (self.args.guard(), self.saved.last().filter(|_| name.is_empty()).map_or(name, |it| it));
        let file = match name {
            "" => guard.create_numbered(|number| format!("game-{number}.sgf").into()),
            _ if self.saved.iter().any(|saved| saved == name) => {
                guard.open_in_format(Some(Path::new(name)), Format::SGF)
            }
            _ => guard.create_new(Path::new(name)),
        }?;
        let name = file.name().to_owned();
        deliver(file, to_sgf(game, self.person, ""))?;
        self.saved.push(name.clone());
        Ok(printable(&name).to_string())
    }

    fn note_change(&mut self, game: &Game) {
        self.saver.update(to_sgf(game, self.person, ""));
    }
}

pub(super) fn run(args: &Args, console: &Console) -> Result<Status> {
    let ((game, person), seed, guard) = (args.start(console)?, args.seed.unwrap_or_else(random_seed), args.guard());
    let mut out = guard.stdout()?;
    let record = args.output.as_deref().map(|path| guard.create_new(path)).transpose()?;
    let saver = GameSaver::new(record, to_sgf(&game, person, ""))?;
    // A seed that was only drawn leaves the search all cores.
    let threads = args.engine.builder(args.seed).search_threads();
    let engine = args
        .opponent
        .adapt(args.engine.builder(Some(seed)))
        .threads(threads)
        .build()
        .inspect_err(|_| saver.discard())?;
    writeln!(out, "The seed is {seed}.")?;
    let mut terminal = Terminal { args, person, out, prompter: Prompter::new(), saver, saved: Vec::new() };
    let (opponent, explains) = (args.opponent.opponent(seed), args.explain);
    let mut dialogue = Dialogue { game, person, engine, opponent, explains, out: &mut terminal };
    let result = dialogue.run()?.unwrap_or_default();
    let sgf = to_sgf(&dialogue.game, person, &result);
    terminal.saver.update(sgf);
    terminal.saver.finish().map(|()| Status::Done)
}
