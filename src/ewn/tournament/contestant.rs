//! Gets moves from an entrant during one game, whether it is built in or an outside program.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::entrant::{Entrant, Source};
use crate::contest::{NoAnswer, Program};
use crate::error::Result;
use crate::ewn::players::{Player, Resources};
use crate::ewn::rules::{Die, Move, Position, Side};
use crate::ewn::search::Limit;
use crate::random::Random;

/// The conditions that all entrants play under.
pub struct Conditions {
    /// How long a built-in player searches for a move.
    pub limit: Limit,
    pub resources: Resources,
    /// The time that an outside program has for an answer.
    pub timeout: Duration,
    /// The extra time that it has for its first answer.
    pub startup: Duration,
    /// Whether a program that has made no fault is reused for further games.
    pub keep_running: bool,
}

/// The running programs of one entrant that are waiting for their next game.
#[derive(Default)]
pub(super) struct IdlePrograms(Mutex<Vec<Program>>);

/// A legal move, or a description of the fault that forfeits the game.
pub(super) type MoveOrFault = Result<Move, String>;

/// An entrant during one game.
pub(super) enum Contestant<'a> {
    BuiltIn(Box<Player>),
    Outside { command: &'a str, program: Option<Program>, conditions: &'a Conditions, idle: &'a IdlePrograms },
}

impl<'a> Contestant<'a> {
    pub fn new(entrant: &'a Entrant, conditions: &'a Conditions, idle: &'a IdlePrograms, random: Random) -> Self {
        match &entrant.source {
            Source::BuiltIn(kind) => {
                Contestant::BuiltIn(Player::with(*kind, conditions.limit, random, &conditions.resources).into())
            }
            Source::Command(command) => {
                let program = idle.0.lock().ok().and_then(|mut idle| idle.pop());
                Contestant::Outside { command, program, conditions, idle }
            }
        }
    }

    /// Asks for a move. An error means that we could not run the program, which is not the entrant's fault.
    pub fn choose(&mut self, position: &Position, side: Side, die: Die) -> Result<MoveOrFault> {
        let (command, slot, conditions) = match self {
            Contestant::BuiltIn(player) => return player.choose(position, side, die).map(Ok),
            Contestant::Outside { command, program, conditions, .. } => (command, program, conditions),
        };
        // The program goes back to its slot only after a legal move, so any fault ends it.
        let (mut program, time) = match slot.take() {
            Some(program) => (program, conditions.timeout),
            None => (Program::start(command)?, conditions.timeout + conditions.startup),
        };
        program.send_line(&format!("{position} {} {die}", side.letter()));
        let answer = match program.read_line(Instant::now() + time) {
            Ok(answer) => answer,
            Err(NoAnswer::TimedOut) => return Ok(Err(format!("timeout: no answer within {} ms", time.as_millis()))),
            Err(cause @ NoAnswer::Ended) => return Ok(Err(format!("crash: {cause}"))),
            Err(NoAnswer::OurFailure(error)) => return Err(error),
        };
        let played = answer.parse().and_then(|played| position.play(side, die, played).map(|_| played));
        if played.is_ok() {
            *slot = Some(program);
        }
        Ok(played.map_err(|error| format!("illegal move: {error}")))
    }
}

impl Drop for Contestant<'_> {
    fn drop(&mut self) {
        if let Contestant::Outside { program, conditions, idle, .. } = self
            && conditions.keep_running
            && let Ok(mut idle) = idle.0.lock()
        {
            idle.extend(program.take());
        }
    }
}
