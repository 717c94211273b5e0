//! Serves an engine over the Go Text Protocol, version 2.

mod arguments;
mod clock;
mod playing;
mod protocol;
mod questions;
mod rules;
mod session;

use std::io::{BufRead, Write};

use arguments::exactly;
use playing::Generation;
use protocol::{Reply, Request};
pub use session::{Files, MAX_SIDE, Session};

use crate::error::Result;

type Command = fn(&mut Session, &[String]) -> Reply;

/// Makes a command that takes no arguments.
macro_rules! plain {
    ($answer:expr) => {
        |session, words| exactly::<0>(words).and_then(|_| ($answer as fn(&mut Session) -> Reply)(session))
    };
}

const COMMANDS: &[(&str, Command)] = &[
    ("protocol_version", plain!(|_| Ok("2".into()))),
    ("name", plain!(|_| Ok("stonecount".into()))),
    ("version", plain!(|_| Ok(env!("CARGO_PKG_VERSION").into()))),
    ("known_command", |_, words| exactly(words).map(|[name]| find(name).is_some().to_string())),
    ("list_commands", plain!(|_| Ok(COMMANDS.iter().map(|(name, _)| *name).collect::<Vec<_>>().join("\n")))),
    ("quit", |_, _| Ok(String::new())),
    ("boardsize", |session, words| exactly(words).and_then(|[side]| session.boardsize(side, side))),
    ("rectangular_boardsize", |session, words| exactly(words).and_then(|[x, y]| session.boardsize(x, y))),
    ("clear_board", plain!(|session| session.clear(session.game.grid().size))),
    ("komi", |session, words| session.komi(words)),
    ("get_komi", plain!(|session| Ok(session.game.komi.to_string()))),
    ("play", |session, words| session.play(words)),
    ("genmove", |session, words| session.generate(words, Generation::Play)),
    ("kgs-genmove_cleanup", |session, words| session.generate(words, Generation::Cleanup)),
    ("reg_genmove", |session, words| session.generate(words, Generation::Suggest)),
    ("fixed_handicap", |session, words| session.fixed_handicap(words)),
    ("place_free_handicap", |session, words| session.place_free_handicap(words)),
    ("set_free_handicap", |session, words| session.set_free_handicap(words)),
    ("time_settings", |session, words| session.time_settings(words)),
    ("kgs-time_settings", |session, words| session.kgs_time_settings(words)),
    ("time_left", |session, words| session.time_left(words)),
    ("undo", plain!(|session| session.game.undo().then(String::new).ok_or_else(|| "cannot undo".into()))),
    ("loadsgf", |session, words| session.loadsgf(words)),
    ("printsgf", |session, words| session.printsgf(words)),
    ("kata-get-rules", plain!(|session| Ok(session.game.rules.to_json().to_string()))),
    ("kata-set-rules", |session, words| session.kata_set_rules(words)),
    ("kata-set-rule", |session, words| session.kata_set_rule(words)),
    ("kgs-rules", |session, words| session.kgs_rules(words)),
    ("showboard", plain!(|session| session.showboard())),
    ("estimate_score", plain!(|session| session.estimate_score())),
    ("final_score", plain!(|session| session.final_score())),
    ("final_status_list", |session, words| session.final_status_list(words)),
    ("attack", |session, words| session.fight(words, true)),
    ("defend", |session, words| session.fight(words, false)),
    ("stonecount-string_status", |session, words| session.string_status(words)),
];

fn find(name: &str) -> Option<Command> {
    COMMANDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, command)| *command)
}

/// Answers commands until `quit` or the end of the input.
pub fn serve(session: &mut Session, input: &mut dyn BufRead, output: &mut dyn Write) -> Result<()> {
    while let Some(request) = Request::read(input)? {
        let reply = match request.words.split_first() {
            Some((name, words)) => find(name).map_or(Err("unknown command".into()), |command| command(session, words)),
            None => Err("expected a command, in a line of under 64 KiB".into()),
        };
        output.write_all(request.answer(&reply).as_bytes())?;
        if request.words.first().is_some_and(|name| name.eq_ignore_ascii_case("quit")) {
            break;
        }
    }
    Ok(())
}
