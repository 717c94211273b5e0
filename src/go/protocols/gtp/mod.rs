//! An engine that speaks the Go Text Protocol, version 2.

mod arguments;
mod clock;
mod playing;
pub mod protocol;
mod questions;

use std::io::{BufRead, Write};
use std::path::Path;

use arguments::{color, exactly, number, vertex};
use clock::Clock;
use protocol::{Reply, Request};

use crate::board::Size;
use crate::error::Result;
use crate::go::classic::player::Player;
use crate::go::classic::player::resign::Resignation;
use crate::go::rules::{Assumed, Game, color_name, game_after};
use crate::record::GameRecord;

/// GTP has letters for this many columns.
pub const MAX_SIDE: usize = 25;

type Command = fn(&mut Engine, &[String]) -> Reply;

/// Commands without arguments.
macro_rules! plain {
    ($answer:expr) => {
        |engine, words| exactly::<0>(words).and_then(|_| ($answer as fn(&mut Engine) -> Reply)(engine))
    };
}

const COMMANDS: &[(&str, Command)] = &[
    ("protocol_version", plain!(|_| Ok("2".into()))),
    ("name", plain!(|_| Ok("stonecount".into()))),
    ("version", plain!(|_| Ok(env!("CARGO_PKG_VERSION").into()))),
    ("known_command", |_, words| exactly(words).map(|[name]| find(name).is_some().to_string())),
    ("list_commands", plain!(|_| Ok(COMMANDS.iter().map(|(name, _)| *name).collect::<Vec<_>>().join("\n")))),
    ("quit", |_, _| Ok(String::new())),
    ("boardsize", |engine, words| engine.boardsize(words)),
    ("clear_board", plain!(|engine| engine.clear(engine.game.grid().size))),
    ("komi", |engine, words| engine.komi(words)),
    ("get_komi", plain!(|engine| Ok(engine.game.komi.to_string()))),
    ("play", |engine, words| engine.play(words)),
    ("genmove", |engine, words| engine.generate(words, true)),
    ("reg_genmove", |engine, words| engine.generate(words, false)),
    ("fixed_handicap", |engine, words| engine.fixed_handicap(words)),
    ("place_free_handicap", |engine, words| engine.place_free_handicap(words)),
    ("set_free_handicap", |engine, words| engine.set_free_handicap(words)),
    ("time_settings", |engine, words| engine.time_settings(words)),
    ("kgs-time_settings", |engine, words| engine.kgs_time_settings(words)),
    ("time_left", |engine, words| engine.time_left(words)),
    ("undo", plain!(|engine| engine.game.undo().then(String::new).ok_or_else(|| "cannot undo".into()))),
    ("loadsgf", |engine, words| engine.loadsgf(words)),
    ("showboard", plain!(|engine| engine.showboard())),
    ("estimate_score", plain!(|engine| engine.estimate_score())),
    ("final_score", plain!(|engine| engine.final_score())),
    ("final_status_list", |engine, words| engine.final_status_list(words)),
    ("attack", |engine, words| engine.fight(words, true)),
    ("defend", |engine, words| engine.fight(words, false)),
    ("stonecount-string_status", |engine, words| engine.string_status(words)),
];

fn find(name: &str) -> Option<Command> {
    COMMANDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, command)| *command)
}

pub struct Engine<'a> {
    player: Player,
    resignation: Resignation,
    clock: Clock,
    game: Game,
    assumed: Assumed,
    /// Reads the first game of a file.
    load: &'a dyn Fn(&Path) -> Result<GameRecord>,
}

impl<'a> Engine<'a> {
    pub fn new(
        player: Player,
        resignation: Resignation,
        assumed: Assumed,
        load: &'a dyn Fn(&Path) -> Result<GameRecord>,
    ) -> Engine<'a> {
        let game = Game::new(Size::STANDARD, assumed.komi.unwrap_or(0.0)).with_rule_set(assumed.rules);
        Engine { player, resignation, clock: Clock::default(), game, assumed, load }
    }

    /// Answers until `quit` or the end of the input.
    pub fn serve(&mut self, input: &mut dyn BufRead, output: &mut dyn Write) -> Result<()> {
        while let Some(request) = Request::read(input)? {
            let reply = match request.words.split_first() {
                Some((name, words)) => find(name).map_or(Err("unknown command".into()), |command| command(self, words)),
                None => Err("expected a command, in a line of under 64 KiB".into()),
            };
            output.write_all(request.answer(&reply).as_bytes())?;
            if request.words.first().is_some_and(|name| name.eq_ignore_ascii_case("quit")) {
                break;
            }
        }
        Ok(())
    }

    fn boardsize(&mut self, words: &[String]) -> Reply {
        let side =
            usize::try_from(number::<i64>(exactly::<1>(words)?[0])?).ok().filter(|side| (2..=MAX_SIDE).contains(side));
        self.clear(side.and_then(Size::square).ok_or("unacceptable size")?)
    }

    fn clear(&mut self, size: Size) -> Reply {
        self.game = Game::new(size, self.game.komi).with_rule_set(self.assumed.rules);
        self.resignation.forget();
        self.clock.restart();
        Ok(String::new())
    }

    fn komi(&mut self, words: &[String]) -> Reply {
        let komi: f32 = number(exactly::<1>(words)?[0])?;
        self.game.komi = Some(komi).filter(|komi| komi.abs() <= Game::MAX_KOMI).ok_or("unacceptable komi")?;
        Ok(String::new())
    }

    /// The controller's rules may allow a repetition that the engine would not play, so only simple ko is refused.
    fn play(&mut self, words: &[String]) -> Reply {
        let [side, point] = exactly(words)?;
        let (side, point) = (color(side)?, vertex(self.game.grid(), point)?);
        if self.game.check_leniently(point, side).is_err() {
            return Err("illegal move".into());
        }
        self.game.force(point, side);
        Ok(String::new())
    }

    fn loadsgf(&mut self, words: &[String]) -> Reply {
        // GTP has no quoting, so a name with spaces arrives as several words.
        let (name, before) = match words {
            [] => return Err("syntax error: expected a file".into()),
            [name @ .., last] if !name.is_empty() && !Path::new(&words.join(" ")).exists() => (name, number(last)?),
            name => (name, usize::MAX),
        };
        let moves = before.checked_sub(1).ok_or("moves count from 1")?;
        let record = (self.load)(Path::new(&name.join(" "))).map_err(|error| format!("cannot load file: {error}"))?;
        if record.size.width().max(record.size.height()) > MAX_SIDE {
            return Err(format!("cannot load file: GTP has no names for the points of a {} board", record.size));
        }
        self.game = game_after(&record, moves, self.assumed);
        self.resignation.forget();
        Ok(color_name(self.game.to_move).to_lowercase())
    }
}
