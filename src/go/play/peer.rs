//! Sends GTP commands to an outside program.

use std::time::{Duration, Instant};

use crate::contest::{NoAnswer, Program};
use crate::error::{Error, excerpt};
use crate::go::rules::{Game, color_letter};

/// Why a command did not succeed.
pub enum Failure {
    /// The program answered with an error, or with nonsense.
    Refused(String),
    /// The program crashed or hung.
    Silent(String),
    /// We could not run the program, which must not count against it.
    Ours(Error),
}

impl Failure {
    /// Returns the program's fault in words, or else our own error.
    pub fn blame(self) -> Result<String, Error> {
        match self {
            Failure::Refused(reason) | Failure::Silent(reason) => Ok(reason),
            Failure::Ours(error) => Err(error),
        }
    }
}

/// A running GTP program.
pub struct Peer {
    program: Program,
    timeout: Duration,
}

impl Peer {
    pub fn start(command: &str, timeout: Duration) -> Result<Peer, Failure> {
        Ok(Peer { program: Program::start(command).map_err(Failure::Ours)?, timeout })
    }

    /// Starts the program and sets its board up as `game` stands.
    pub fn start_on(game: &Game, command: &str, timeout: Duration) -> Result<Peer, Failure> {
        let (mut peer, grid) = (Peer::start(command, timeout)?, game.grid());
        let setup = [format!("boardsize {}", grid.size.width()), "clear_board".into(), format!("komi {}", game.komi)];
        let moves =
            game.moves.iter().map(|&(color, point)| format!("play {} {}", color_letter(color), grid.name(point)));
        for line in setup.into_iter().chain(moves) {
            peer.ask(&line)?;
        }
        Ok(peer)
    }

    /// Returns the first line of the answer.
    pub fn ask(&mut self, command: &str) -> Result<String, Failure> {
        let deadline = Instant::now() + self.timeout;
        self.program.send_line(command);
        let mut next_line = || match self.program.read_line(deadline) {
            Ok(_) if Instant::now() > deadline => Err(Failure::Silent(format!("{command}: {}", NoAnswer::TimedOut))),
            Ok(line) => Ok(line),
            Err(NoAnswer::OurFailure(error)) => Err(Failure::Ours(error)),
            Err(fault) => Err(Failure::Silent(format!("{command}: {fault}"))),
        };
        // Some programs print a greeting before they answer.
        let mut first = next_line()?;
        while !first.starts_with(['=', '?']) {
            first = next_line()?;
        }
        while !next_line()?.is_empty() {}
        match first.split_at(1) {
            ("=", answer) => Ok(answer.trim().into()),
            (_, reason) => {
                Err(Failure::Refused(format!("{command}: it answered {}", excerpt(reason.trim().as_bytes()))))
            }
        }
    }
}
