//! A game between a person who types and the engine.

use std::io::{BufRead, Write};

use crate::board::Color;
use crate::error::{Result, excerpt};
use crate::go::classic::player::Player;
use crate::go::classic::player::resign::Resignation;
use crate::go::classic::views::{advice, analysis};
use crate::go::classic::{Analyst, Care};
use crate::go::protocols::gtp::protocol::Request;
use crate::go::rules::{Game, Point, color_name, result_text};
use crate::output::plots::diagram;

const HELP: &str = "Type a point such as C3, or: pass, undo, hint, score, resign, quit";

pub struct Dialogue {
    pub game: Game,
    pub person: Color,
    pub player: Player,
    pub resignation: Resignation,
}

enum Turn {
    Plays(Point),
    Resigns,
    Leaves,
}

impl Dialogue {
    /// The result as in SGF, unless the person left before the end.
    pub fn run(&mut self, input: &mut dyn BufRead, out: &mut dyn Write) -> Result<Option<String>> {
        writeln!(out, "You have {}. Black is X and White is O. {HELP}", color_name(self.person))?;
        while self.game.passes() < 2 {
            let color = self.game.to_move;
            match if color == self.person { self.ask_person(input, out)? } else { self.ask_engine(out)? } {
                Turn::Plays(point) => self.game.force(point, color),
                Turn::Leaves => return Ok(None),
                Turn::Resigns => {
                    writeln!(out, "{} resigns.", color_name(color))?;
                    return Ok(Some(format!("{}+R", &color_name(color.opposite())[..1])));
                }
            }
        }
        let count = self.player.analyst.count(&self.game);
        let dead = if count.dead.is_empty() { "none".into() } else { self.game.grid().names(count.dead) };
        writeln!(out, "{}Dead stones: {dead}\nResult: {}", self.board(), result_text(count.lead))?;
        Ok(Some(result_text(count.lead)))
    }

    fn board(&self) -> String {
        diagram::stones(&self.game.board(), "")
    }

    fn ask_engine(&mut self, out: &mut dyn Write) -> Result<Turn> {
        let advice = self.player.advise(&self.game, None);
        if self.resignation.is_due(&self.game, &advice.analysis, &self.player.analyst) {
            return Ok(Turn::Resigns);
        }
        writeln!(out, "{} plays {}", color_name(self.game.to_move), advice::reason(&self.game, &advice))?;
        Ok(Turn::Plays(advice.best()))
    }

    fn ask_person(&mut self, input: &mut dyn BufRead, out: &mut dyn Write) -> Result<Turn> {
        write!(out, "{}", self.board())?;
        loop {
            write!(out, "{}> ", color_name(self.person))?;
            let Some(request) = Request::read(input)? else { return Ok(writeln!(out).map(|()| Turn::Leaves)?) };
            let word = request.words.concat().to_lowercase();
            let answer = match (&*word, self.game.grid().parse(&word)) {
                ("quit" | "exit" | "q", _) => return Ok(Turn::Leaves),
                ("resign", _) => return Ok(Turn::Resigns),
                ("undo", _) => self.undo(),
                ("hint", _) => advice::reason(&self.game, &self.player.advise(&self.game, None)),
                ("score", _) => score(&self.game, &mut self.player.analyst),
                ("help" | "?", _) => HELP.into(),
                (_, Some(point)) => match self.game.check(point, self.person) {
                    Err(reason) => format!("{} {reason}", self.game.grid().name(point)),
                    _ => return Ok(Turn::Plays(point)),
                },
                (_, None) => format!("{} is no point of this board. {HELP}", excerpt(word.as_bytes())),
            };
            writeln!(out, "{}", answer.trim_end())?;
        }
    }

    fn undo(&mut self) -> String {
        if self.game.moves.len() >= 2 && self.game.undo() && self.game.undo() {
            self.board()
        } else {
            "There is no move of yours to take back".into()
        }
    }
}

fn score(game: &Game, analyst: &mut Analyst) -> String {
    analysis::to_text(game, &analyst.verdict(game, Care::USUAL), analyst, "", false)
}
