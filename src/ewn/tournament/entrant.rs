//! Those who take part: built-in players, and outside commands.

use std::str::FromStr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::contest::Program;
use crate::contest::Random;
use crate::error::{Error, Result};
use crate::ewn::limit::Limit;
use crate::ewn::player::{Design, Knowledge, Player};
use crate::ewn::rules::{Die, Move, Position, Side};

#[derive(Clone, Debug)]
pub(crate) struct Entrant {
    pub name: String,
    pub source: Source,
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    BuiltIn(Design),
    /// A line for the shell.
    Command(String),
}

impl Entrant {
    /// A bare word must be a built-in player, so that a misspelt one is not run as a command.
    pub fn is_command(text: &str) -> bool {
        text.contains(['=', ' ', '/'])
    }

    /// Reads `NAME=COMMAND`, or a command that is its own name.
    fn outside(text: &str) -> Result<Entrant> {
        let is_name = |name: &str| !name.is_empty() && !name.contains(char::is_whitespace);
        let (name, command) = text.split_once('=').filter(|(name, _)| is_name(name)).unwrap_or((text, text));
        if command.trim().is_empty() {
            return Err(Error::usage("the command is empty"));
        }
        Ok(Entrant { name: name.into(), source: Source::Command(command.into()) })
    }

    /// Gives those of the same name a number.
    pub fn tell_apart(entrants: &mut [Entrant]) {
        for index in 0..entrants.len() {
            let name = entrants[index].name.clone();
            let mut names = std::iter::once(name.clone()).chain((2..).map(|count| format!("{name}-{count}")));
            let free = names.find(|name| entrants[..index].iter().all(|earlier| earlier.name != *name));
            entrants[index].name = free.unwrap_or(name);
        }
    }
}

impl From<Design> for Entrant {
    fn from(design: Design) -> Entrant {
        Entrant { name: design.name().into(), source: Source::BuiltIn(design) }
    }
}

impl FromStr for Entrant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Entrant> {
        if Entrant::is_command(text) {
            return Entrant::outside(text);
        }
        let note = "an outside program is given as NAME=COMMAND";
        text.parse::<Design>().map(Entrant::from).map_err(|error| error.with_note(note))
    }
}

/// The terms that all entrants play under.
pub(crate) struct Terms {
    /// For built-in players.
    pub limit: Limit,
    pub knowledge: Knowledge,
    /// What an outside program has for an answer.
    pub timeout: Duration,
    /// What it has on top for its first.
    pub startup: Duration,
    /// Whether a program that has behaved plays on in further games.
    pub keep_running: bool,
}

/// The programs of one entrant that are between games.
#[derive(Default)]
pub(crate) struct Idle(Mutex<Vec<Program>>);

/// An entrant during one game.
pub(crate) enum Seat<'a> {
    BuiltIn(Box<Player>),
    Outside { command: &'a str, program: Option<Program>, terms: &'a Terms, idle: &'a Idle },
}

impl<'a> Seat<'a> {
    pub fn new(entrant: &'a Entrant, terms: &'a Terms, idle: &'a Idle, random: Random) -> Seat<'a> {
        match &entrant.source {
            Source::BuiltIn(design) => {
                Seat::BuiltIn(Player::with(*design, terms.limit, random, &terms.knowledge).into())
            }
            Source::Command(command) => {
                Seat::Outside { command, program: idle.0.lock().ok().and_then(|mut idle| idle.pop()), terms, idle }
            }
        }
    }

    /// A legal move, or the fault that forfeits the game.
    pub fn choose(&mut self, position: &Position, side: Side, die: Die) -> Result<Move, String> {
        let (command, slot, terms) = match self {
            Seat::BuiltIn(player) => return player.choose(position, side, die).map_err(|error| error.to_string()),
            Seat::Outside { command, program, terms, .. } => (command, program, terms),
        };
        // The program goes back to its slot only after a good answer.
        let (mut program, time) = match slot.take() {
            Some(program) => (program, terms.timeout),
            None => {
                let program = Program::start(command).map_err(|error| format!("crash: it did not start: {error}"))?;
                (program, terms.timeout + terms.startup)
            }
        };
        program.send_line(&format!("{position} {} {die}", side.letter()));
        let answer = program.read_line(Instant::now() + time).map_err(|error| match error.kind() {
            std::io::ErrorKind::TimedOut => format!("timeout: no answer within {} ms", time.as_millis()),
            _ => format!("crash: {error}"),
        })?;
        let played = answer.parse().and_then(|played| position.play(side, die, played).map(|_| played));
        let played = played.map_err(|error| format!("illegal move: {error}"))?;
        *slot = Some(program);
        Ok(played)
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        if let Seat::Outside { program, terms, idle, .. } = self
            && terms.keep_running
            && let Ok(mut idle) = idle.0.lock()
        {
            idle.extend(program.take());
        }
    }
}
