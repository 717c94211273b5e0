//! Serves an engine over the Go Text Protocol, version 2, with the extensions of KGS, Leela Zero and KataGo.

mod analysis;
mod arguments;
mod clock;
mod params;
mod playing;
mod protocol;
mod questions;
mod rules;
mod session;

use std::io::{BufRead, Write};

use analysis::{Analysis, Dialect, NEEDS_NETWORK};
use arguments::exactly;
use playing::Generation;
use protocol::{Reply, Request};
pub use session::{Files, MAX_SIDE, Session};

use crate::error::Result;
use crate::go::network::Features;

/// LizGoban sends nothing until it has seen this on stderr.
pub const READY: &str = "GTP ready";

type Command = fn(&mut Session, &[String]) -> Reply;

/// Makes a command that takes no arguments.
macro_rules! plain {
    ($answer:expr) => {
        |session, words| exactly::<0>(words).and_then(|_| ($answer as fn(&mut Session) -> Reply)(session))
    };
}

const COMMANDS: &[(&str, Command)] = &[
    ("protocol_version", plain!(|_| Ok("2".into()))),
    ("name", plain!(|session| Ok(session.name.clone()))),
    ("version", plain!(|session| Ok(session.version.clone()))),
    ("known_command", |session, words| exactly(words).map(|[name]| is_known(session, name).to_string())),
    ("list_commands", plain!(|session| Ok(command_names(session).join("\n")))),
    ("quit", |_, _| Ok(String::new())),
    // Any command ends an analysis, so this one has nothing else to do.
    ("stop", plain!(|_| Ok(String::new()))),
    ("boardsize", |session, words| session.boardsize(words)),
    ("rectangular_boardsize", |session, words| session.boardsize(words)),
    ("clear_board", plain!(|session| session.clear(session.game.grid().size))),
    ("clear_cache", plain!(|session| session.clear_cache())),
    ("set_position", |session, words| session.set_position(words)),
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
    ("kgs-time_settings", |session, words| session.named_time_settings(words)),
    ("kata-time_settings", |session, words| session.named_time_settings(words)),
    ("kata-list_time_settings", plain!(|_| Ok(clock::KINDS.into()))),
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
    ("owl_attack", |session, words| session.life_and_death(words, true)),
    ("owl_defend", |session, words| session.life_and_death(words, false)),
    ("stonecount-string_status", |session, words| session.string_status(words)),
];

#[derive(Clone, Copy)]
enum NetworkCommand {
    Analyze(Dialect),
    GenerateWithAnalysis(Dialect),
    /// One with a plain reply.
    Other(Command),
}

/// Only an engine with a network lists these, since clients use whatever is listed.
const NETWORK_COMMANDS: &[(&str, NetworkCommand)] = &[
    ("lz-analyze", NetworkCommand::Analyze(Dialect::LeelaZero)),
    ("kata-analyze", NetworkCommand::Analyze(Dialect::KataGo)),
    ("lz-genmove_analyze", NetworkCommand::GenerateWithAnalysis(Dialect::LeelaZero)),
    ("kata-genmove_analyze", NetworkCommand::GenerateWithAnalysis(Dialect::KataGo)),
    ("kata-raw-nn", NetworkCommand::Other(|session, words| session.raw_outputs(words))),
    ("kata-list-params", NetworkCommand::Other(plain!(|session| session.list_params()))),
    ("kata-get-param", NetworkCommand::Other(|session, words| session.get_param(words))),
    ("kata-get-params", NetworkCommand::Other(plain!(|session| session.get_params()))),
    ("kata-set-param", NetworkCommand::Other(|session, words| session.set_param(words))),
    ("kata-set-params", NetworkCommand::Other(|session, words| session.set_params(words))),
];

fn find<T: Copy>(commands: &[(&str, T)], name: &str) -> Option<T> {
    commands.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, command)| *command)
}

fn command_names(session: &mut Session) -> Vec<&'static str> {
    let for_network = if session.engine.analyzer().is_some() { NETWORK_COMMANDS } else { &[] };
    COMMANDS.iter().map(|(name, _)| *name).chain(for_network.iter().map(|(name, _)| *name)).collect()
}

fn is_known(session: &mut Session, name: &str) -> bool {
    command_names(session).iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Answers commands until `quit` or the end of the input.
pub fn serve(session: &mut Session, input: &mut dyn BufRead, output: &mut (dyn Write + Send)) -> Result<()> {
    while let Some(request) = Request::read(input)? {
        if let Some(reply) = execute(session, &request, input, output)? {
            output.write_all(request.answer(&reply).as_bytes())?;
        }
        if request.words.first().is_some_and(|name| name.eq_ignore_ascii_case("quit")) {
            break;
        }
    }
    Ok(())
}

/// Returns the reply, unless the command has written it already.
fn execute(
    session: &mut Session,
    request: &Request,
    input: &mut dyn BufRead,
    output: &mut (dyn Write + Send),
) -> Result<Option<Reply>> {
    let Some((name, words)) = request.words.split_first() else {
        return Ok(Some(Err("expected a command, in a line of under 64 KiB".into())));
    };
    let (dialect, plays) = match find(NETWORK_COMMANDS, name) {
        None => return Ok(Some(find(COMMANDS, name).map_or(Err("unknown command".into()), |it| it(session, words)))),
        Some(_) if session.engine.analyzer().is_none() => return Ok(Some(Err(NEEDS_NETWORK.into()))),
        Some(NetworkCommand::Other(command)) => return Ok(Some(command(session, words))),
        Some(NetworkCommand::Analyze(dialect)) => (dialect, false),
        Some(NetworkCommand::GenerateWithAnalysis(dialect)) => (dialect, true),
    };
    // The classic engine can play on a board that is too large to analyse.
    if !plays && let Err(error) = Features::check_size(session.game.grid().size) {
        return Ok(Some(Err(error.to_string())));
    }
    match Analysis::parse(dialect, &session.game, &session.settings, words) {
        Ok(analysis) if plays => session.generate_with_analysis(&analysis, request, output).map(|()| None),
        Ok(analysis) => session.analyze(&analysis, request, input, output).map(|()| None),
        Err(reason) => Ok(Some(Err(reason))),
    }
}
