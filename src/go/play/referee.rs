//! Plays one game between two GTP programs, and checks every move.

use std::time::{Duration, Instant};

use crate::board::Color;
use crate::contest::Program;
use crate::contest::Random;
use crate::error::{Error, Result, excerpt};
use crate::go::classic::Analyst;
use crate::go::classic::Library;
use crate::go::classic::maths::exp;
use crate::go::protocols::sgf::Sgf;
use crate::go::rules::{Game, color_letter, result_text, sign};

/// A game that lasts this many moves for each point is counted as it stands.
const MOVES_A_POINT: usize = 3;

/// A GTP program, as its controller sees it.
pub struct Peer {
    program: Program,
    patience: Duration,
}

impl Peer {
    /// Starts the program and sets its board up as `game` stands.
    pub fn start(command: &str, game: &Game, patience: Duration) -> Result<Peer> {
        let mut peer = Peer { program: Program::start(command)?, patience };
        let setup =
            [format!("boardsize {}", game.grid().size.width()), "clear_board".into(), format!("komi {}", game.komi)];
        let moves = game
            .moves
            .iter()
            .map(|&(color, point)| format!("play {} {}", color_letter(color), game.grid().name(point)));
        for line in setup.into_iter().chain(moves) {
            peer.ask(&line).map_err(|reason| Error::usage(reason).in_file(command))?;
        }
        Ok(peer)
    }

    fn ask(&mut self, line: &str) -> Result<String, String> {
        let deadline = Instant::now() + self.patience;
        self.program.send_line(line);
        let mut next = || match self.program.read_line(deadline) {
            Ok(_) if Instant::now() > deadline => Err(format!("{line}: it did not answer in time")),
            read => read.map_err(|error| format!("{line}: {error}")),
        };
        // Some programs greet before they answer.
        let first = std::iter::repeat_with(&mut next)
            .find(|read| read.as_ref().map_or(true, |text| text.starts_with(['=', '?'])));
        let first = first.unwrap_or_else(|| Ok("?".into()))?;
        while !next()?.is_empty() {}
        match first.split_at(1) {
            ("=", answer) => Ok(answer.trim().into()),
            (_, reason) => Err(format!("{line}: it answered {}", excerpt(reason.trim().as_bytes()))),
        }
    }
}

pub struct Terms {
    /// The empty board.
    pub start: Game,
    /// The moves of each game that are drawn by lot from the library.
    pub opening: usize,
    /// The longest that an answer may take.
    pub patience: Duration,
    /// The program that counts, if it is not this one.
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
    /// Above 0 if Black has won.
    pub lead: f32,
}

impl Terms {
    /// Fails if a program or the scorer does not start, or does not take the board.
    pub fn try_out(&self, commands: [&str; 2]) -> Result<()> {
        commands
            .into_iter()
            .chain(self.scorer.as_deref())
            .try_for_each(|command| Peer::start(command, &self.start, self.patience).map(drop))
    }

    pub fn draw_opening(&self, library: &Library, analyst: &mut Analyst, random: &mut Random) -> Game {
        let mut game = self.start.clone();
        for _ in 0..self.opening {
            let mut moves = library.rank(&game.position, game.to_move, game.recent(), &mut analyst.reader);
            moves.retain(|&(point, _)| game.objection(point, game.to_move).is_none());
            let mut left = random.unit() as f32 * moves.iter().map(|&(_, shape)| exp(shape)).sum::<f32>();
            let drawn = moves.iter().find(|&&(_, shape)| {
                left -= exp(shape);
                left < 0.0
            });
            drawn.or(moves.first()).into_iter().for_each(|&(point, _)| game.force(point, game.to_move));
        }
        game
    }

    /// Plays on from `game`, with Black's command first.
    pub fn play(&self, mut game: Game, commands: [&str; 2], analyst: &mut Analyst) -> Result<Played> {
        let mut peers =
            [Peer::start(commands[0], &game, self.patience)?, Peer::start(commands[1], &game, self.patience)?];
        while game.passes() < 2 && game.moves.len() < MOVES_A_POINT * game.grid().size.points() {
            if let Err((loser, ending)) = take_turn(&mut game, &mut peers) {
                return Ok(Played { game, ending, lead: -sign(loser) });
            }
        }
        let lead = match &self.scorer {
            Some(command) => {
                let answer = Peer::start(command, &game, self.patience)?.ask("final_score");
                let lead = answer.and_then(|text| {
                    parse_result(&text).ok_or(format!("final_score: it answered {}", excerpt(text.as_bytes())))
                });
                lead.map_err(|reason| Error::usage(reason).in_file(command))?
            }
            None => analyst.count(&game).lead,
        };
        Ok(Played { ending: if game.passes() >= 2 { Ending::Passes } else { Ending::MoveLimit }, game, lead })
    }
}

/// Fails with the side that has lost, and how.
fn take_turn(game: &mut Game, peers: &mut [Peer; 2]) -> Result<(), (Color, Ending)> {
    let (color, other) = (game.to_move, game.to_move.opposite());
    let forfeit = |reason: String| (color, Ending::Forfeit(reason));
    let answer = peers[color as usize].ask(&format!("genmove {}", color_letter(color))).map_err(forfeit)?;
    if answer.eq_ignore_ascii_case("resign") {
        return Err((color, Ending::Resignation));
    }
    let point =
        game.grid().parse(&answer).ok_or_else(|| forfeit(format!("{} is no move", excerpt(answer.as_bytes()))))?;
    game.check_leniently(point, color).map_err(|reason| forfeit(format!("{answer} {reason}")))?;
    game.force(point, color);
    let told = peers[other as usize].ask(&format!("play {} {}", color_letter(color), game.grid().name(point)));
    told.map(drop).map_err(|reason| (other, Ending::Forfeit(reason)))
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
    /// As in SGF.
    pub fn result(&self) -> String {
        let winner = if self.lead > 0.0 { 'B' } else { 'W' };
        match self.ending {
            Ending::Resignation => format!("{winner}+R"),
            Ending::Forfeit(_) => format!("{winner}+F"),
            Ending::Passes | Ending::MoveLimit => result_text(self.lead),
        }
    }

    pub fn to_sgf(&self, players: [&str; 2]) -> String {
        let mut sgf = Sgf::of_game(&self.game, players, Some(&self.result()));
        if let Ending::Forfeit(reason) = &self.ending {
            sgf.property("C", reason);
        }
        sgf.finish()
    }
}
