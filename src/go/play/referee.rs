//! Plays one game between two GTP programs, and checks every move.

use std::time::Duration;

use super::peer::{Failure, Peer};
use crate::board::Color;
use crate::error::{Error, Result, excerpt};
use crate::go::engine::Engine;
use crate::go::rules::{Game, color_letter, result_text, sign};

/// A game that lasts this many moves for each point of the board is counted as it stands.
const MAX_MOVES_PER_POINT: usize = 3;

pub struct Referee {
    /// The longest that an answer may take.
    pub timeout: Duration,
    /// The command of the program that counts. Without one, our own engine does.
    pub scorer: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Passes,
    Resignation,
    MoveLimit,
    /// An illegal move, a crash or a timeout.
    Forfeit(String),
}

pub struct Played {
    pub game: Game,
    pub ending: Ending,
    /// Above 0 if Black has won, or else why the game could not be counted.
    pub lead: Result<f32>,
}

/// What ends a game early.
enum Interruption {
    Resigns(Color),
    Fails(Color, Failure),
}

impl Referee {
    /// Fails if a program or the scorer does not speak GTP at all, or refuses the board of `game`.
    pub fn try_out(&self, game: &Game, commands: [&str; 2]) -> Result<()> {
        for command in commands.into_iter().chain(self.scorer.as_deref()) {
            let speaks_gtp = || Peer::start(command, self.timeout).and_then(|mut peer| peer.ask("name")).is_ok();
            match Peer::start_on(game, command, self.timeout) {
                Ok(_) => {}
                // A program that crashes on the board loses its games, as it would by a crash at any later time.
                Err(Failure::Silent(_)) if speaks_gtp() => {}
                Err(failure) => return Err(Error::usage(failure.blame()?).in_file(command)),
            }
        }
        Ok(())
    }

    /// Plays on from `game`, with Black's command first. An error is our own failure, and no result of the game.
    pub fn play(&self, mut game: Game, commands: [&str; 2], engine: &mut dyn Engine) -> Result<Played> {
        let (ending, lead) = match self.take_turns(&mut game, commands) {
            Ok(()) => {
                let lead = match &self.scorer {
                    Some(command) => self.ask_scorer(command, &game),
                    None => engine.count(&game).map(|count| count.lead),
                };
                (if game.passes() >= 2 { Ending::Passes } else { Ending::MoveLimit }, lead)
            }
            Err(Interruption::Resigns(loser)) => (Ending::Resignation, Ok(-sign(loser))),
            Err(Interruption::Fails(loser, failure)) => (Ending::Forfeit(failure.blame()?), Ok(-sign(loser))),
        };
        Ok(Played { game, ending, lead })
    }

    fn take_turns(&self, game: &mut Game, commands: [&str; 2]) -> Result<(), Interruption> {
        let fails = |color| move |failure| Interruption::Fails(color, failure);
        let start = |color: Color| Peer::start_on(game, commands[color as usize], self.timeout).map_err(fails(color));
        let mut peers = [start(Color::Black)?, start(Color::White)?];
        while game.passes() < 2 && game.moves.len() < MAX_MOVES_PER_POINT * game.grid().size.points() {
            let (color, other, letter) = (game.to_move, game.to_move.opposite(), color_letter(game.to_move));
            let answer = peers[color as usize].ask(&format!("genmove {letter}")).map_err(fails(color))?;
            if answer.eq_ignore_ascii_case("resign") {
                return Err(Interruption::Resigns(color));
            }
            let foul = |reason| Interruption::Fails(color, Failure::Refused(reason));
            let point =
                game.grid().parse(&answer).ok_or_else(|| foul(format!("{} is no move", excerpt(answer.as_bytes()))))?;
            game.check_leniently(point, color).map_err(|reason| foul(format!("{answer} {reason}")))?;
            game.force(point, color);
            peers[other as usize].ask(&format!("play {letter} {}", game.grid().name(point))).map_err(fails(other))?;
        }
        Ok(())
    }

    /// The scorer's own fault is an error of bad data, and ours is one of I/O.
    fn ask_scorer(&self, command: &str, game: &Game) -> Result<f32> {
        let answer = Peer::start_on(game, command, self.timeout).and_then(|mut scorer| scorer.ask("final_score"));
        let nonsense = |text: &str| Failure::Refused(format!("final_score: it answered {}", excerpt(text.as_bytes())));
        let lead = answer.and_then(|text| parse_result(&text).ok_or_else(|| nonsense(&text)));
        lead.or_else(|failure| Err(Error::data(format!("the scorer failed at {}", failure.blame()?))))
    }
}

fn parse_result(text: &str) -> Option<f32> {
    let result = text.split_whitespace().next()?.to_ascii_uppercase();
    let lead = match result.split_once('+') {
        Some(("B", points)) => points.parse().ok(),
        Some(("W", points)) => points.parse().ok().map(|points: f32| -points),
        _ => (result == "0").then_some(0.0),
    };
    lead.filter(|lead| lead.is_finite())
}

impl Played {
    /// The result as SGF writes it.
    pub fn result(&self) -> String {
        let Ok(lead) = self.lead else { return "?".into() };
        let winner = if lead > 0.0 { 'B' } else { 'W' };
        match self.ending {
            Ending::Resignation => format!("{winner}+R"),
            Ending::Forfeit(_) => format!("{winner}+F"),
            Ending::Passes | Ending::MoveLimit => result_text(lead),
        }
    }

    /// The reason for a forfeit, or for the lack of a score.
    pub fn remark(&self) -> Option<String> {
        match (&self.ending, &self.lead) {
            (Ending::Forfeit(reason), _) => Some(reason.clone()),
            (_, lead) => lead.as_ref().err().map(Error::to_string),
        }
    }
}
