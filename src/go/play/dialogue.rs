//! A game in the terminal between a person and an engine.

use std::io::{BufRead, Read, Write};

use super::resign::Resignation;
use crate::board::Color;
use crate::error::{Result, excerpt};
use crate::go::engine::{Engine, MoveRequest, Purpose};
use crate::go::review::{advice, assessment};
use crate::go::rules::{Game, Point, color_letter, color_name, result_text};
use crate::output::plots::diagram;

const HELP: &str = "Type a point such as C3, or: pass, undo, hint, score, resign, quit";
/// The rest of a longer line is ignored.
const MAX_LINE_BYTES: u64 = 4096;

pub struct Dialogue<'a> {
    pub game: Game,
    pub person: Color,
    pub engine: Box<dyn Engine>,
    pub resignation: Resignation,
    /// Is called after each move and each undo.
    pub on_change: &'a dyn Fn(&Game),
}

enum Turn {
    Plays(Point),
    Resigns,
    Leaves,
}

impl Dialogue<'_> {
    /// Plays the game. Returns the result as SGF writes it, unless the person left before the end.
    pub fn run(&mut self, input: &mut dyn BufRead, out: &mut dyn Write) -> Result<Option<String>> {
        writeln!(out, "You have {}. Black is X and White is O. {HELP}", color_name(self.person))?;
        while self.game.passes() < 2 {
            let color = self.game.to_move;
            match if color == self.person { self.ask_person(input, out)? } else { self.ask_engine(out)? } {
                Turn::Plays(point) => self.game.force(point, color),
                Turn::Leaves => return Ok(None),
                Turn::Resigns => {
                    writeln!(out, "{} resigns.", color_name(color))?;
                    return Ok(Some(format!("{}+R", color_letter(color.opposite()))));
                }
            }
            (self.on_change)(&self.game);
        }
        let count = self.engine.count(&self.game)?;
        let dead = if count.dead.is_empty() { "none".into() } else { self.game.grid().names(count.dead) };
        writeln!(out, "{}Dead stones: {dead}\nResult: {}", self.board(), result_text(count.lead))?;
        Ok(Some(result_text(count.lead)))
    }

    fn board(&self) -> String {
        diagram::stones(&self.game.board(), "")
    }

    fn ask_engine(&mut self, out: &mut dyn Write) -> Result<Turn> {
        let advice = self.engine.advise(&self.game, MoveRequest::default())?;
        if self.resignation.is_due(&self.game, advice.practical_chance) {
            return Ok(Turn::Resigns);
        }
        writeln!(out, "{} plays {}", color_name(self.game.to_move), advice::reason(&self.game, &advice))?;
        Ok(Turn::Plays(advice.best()))
    }

    fn ask_person(&mut self, input: &mut dyn BufRead, out: &mut dyn Write) -> Result<Turn> {
        write!(out, "{}", self.board())?;
        loop {
            write!(out, "{}> ", color_name(self.person))?;
            let Some(word) = read_command(input)? else { return Ok(writeln!(out).map(|()| Turn::Leaves)?) };
            let answer = match (&*word, self.game.grid().parse(&word)) {
                ("quit" | "exit" | "q", _) => return Ok(Turn::Leaves),
                ("resign", _) => return Ok(Turn::Resigns),
                ("undo", _) => self.undo(),
                ("hint", _) => advice::reason(&self.game, &self.engine.advise(&self.game, MoveRequest::default())?),
                ("score", _) => {
                    assessment::to_text(&self.game, &self.engine.assess(&self.game, Purpose::Explain)?, "", false)
                }
                ("help" | "?", _) => HELP.into(),
                (_, Some(point)) => match self.game.check(point, self.person) {
                    Err(reason) => format!("{} {reason}", self.game.grid().name(point)),
                    Ok(()) => return Ok(Turn::Plays(point)),
                },
                (_, None) => format!("{} is no point of this board. {HELP}", excerpt(word.as_bytes())),
            };
            writeln!(out, "{}", answer.trim_end())?;
        }
    }

    fn undo(&mut self) -> String {
        if self.game.moves.len() >= 2 && self.game.undo() && self.game.undo() {
            (self.on_change)(&self.game);
            self.board()
        } else {
            "There is no move of yours to take back".into()
        }
    }
}

/// Returns the next line that is not blank, in lower case and without spaces or a `#` comment.
fn read_command(input: &mut dyn BufRead) -> Result<Option<String>> {
    loop {
        let mut line = Vec::new();
        match input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64 {
            0 => return Ok(None),
            MAX_LINE_BYTES if !line.ends_with(b"\n") => _ = input.skip_until(b'\n')?,
            _ => {}
        }
        let line = String::from_utf8_lossy(&line).to_lowercase();
        let command: String = line.chars().take_while(|&c| c != '#').filter(|c| !c.is_whitespace()).collect();
        if !command.is_empty() {
            return Ok(Some(command));
        }
    }
}
