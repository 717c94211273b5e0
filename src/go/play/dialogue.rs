//! A game in the terminal between a person and an engine.

use std::io::Write;

use super::opponent::Opponent;
use crate::board::Color;
use crate::error::{Result, excerpt};
use crate::go::engine::{AnalysisOptions, Engine, MoveRequest, Purpose};
use crate::go::review::{advice, assessment};
use crate::go::rules::{Game, PASS, Point, Tally, color_letter, color_name, result_text};
use crate::output::plots::diagram;
use crate::record::Scoring;

const HELP: &str = "Type a point such as C3, or: pass, undo, hint, score, save [FILE], resign, quit";
const COUNT_HELP: &str = "Type a stone to mark it dead or alive, undo to play on, or done";
/// In the opening, the engine draws among the moves that have at least this part of the best one's share.
const LEAST_RELATIVE_SHARE: f32 = 0.25;
/// Even a search of one visit lists this many moves to draw from.
const MIN_CHOICES: usize = 8;

/// The terminal and the disk.
pub trait Surroundings: Write {
    /// Returns the next line, or `None` if the person has left.
    fn ask(&mut self, prompt: &str) -> Result<Option<String>>;
    /// Saves the game, under a name of its own choice if `name` is empty. Returns the name.
    fn save(&mut self, game: &Game, name: &str) -> Result<String>;
    /// Is called after each move and each undo.
    fn note_change(&mut self, game: &Game);
}

pub struct Dialogue<'a> {
    pub game: Game,
    pub person: Color,
    pub engine: Box<dyn Engine>,
    pub opponent: Opponent,
    /// Whether the engine gives the reason for each of its moves, which also shows the person's best reply.
    pub explains: bool,
    pub out: &'a mut dyn Surroundings,
}

enum Turn {
    Plays(Point),
    Resigns,
    Leaves,
}

impl Dialogue<'_> {
    /// Plays the game. Returns the result as SGF writes it, unless the person left before the end.
    pub fn run(&mut self) -> Result<Option<String>> {
        writeln!(self.out, "You have {}. Black is X and White is O. {HELP}", color_name(self.person))?;
        loop {
            if self.game.passes() >= 2
                && let Some(result) = self.agree_on_count()?
            {
                return Ok(Some(result));
            }
            let color = self.game.to_move;
            match if color == self.person { self.ask_person()? } else { self.ask_engine()? } {
                Turn::Plays(point) => self.game.force(point, color),
                Turn::Leaves => return Ok(None),
                Turn::Resigns => {
                    writeln!(self.out, "{} resigns.", color_name(color))?;
                    return Ok(Some(format!("{}+R", color_letter(color.opposite()))));
                }
            }
            self.out.note_change(&self.game);
        }
    }

    /// The board with the last move in brackets and the `dead` stones in lower case, and the prisoners.
    fn board(&self, dead: &[Point]) -> String {
        let (grid, board) = (self.game.grid(), self.game.board());
        let last = self.game.moves.last().and_then(|&(_, point)| point.placed()).map(|point| grid.place(point));
        let mark = |column, row| {
            let mark = diagram::mark(&board, column, row);
            if dead.contains(&grid.point(column, row)) { mark.to_ascii_lowercase() } else { mark }
        };
        let [by_black, by_white] = [Color::White, Color::Black].map(|color| self.game.stones_lost(color));
        let board = diagram::with_last_move(grid.size, last, mark);
        format!("{board}Prisoners: Black has taken {by_black}, White has taken {by_white}\n")
    }

    fn request(&self) -> MoveRequest<'static> {
        let cleanup = self.game.rules.scoring == Scoring::Area;
        let options = AnalysisOptions { min_moves: MIN_CHOICES, ..AnalysisOptions::default() };
        MoveRequest { cleanup, options, ..MoveRequest::default() }
    }

    fn ask_engine(&mut self) -> Result<Turn> {
        let (size, budget) = (self.game.grid().size, self.opponent.strength.map(|strength| strength.budget()));
        let request = MoveRequest { budget, ..self.request() };
        let mut advice = self.opponent.choose(&mut *self.engine, &self.game, request, None)?;
        if self.opponent.resignation.is_due(&self.game, advice.practical_chance, self.engine.accuracy(size)) {
            return Ok(Turn::Resigns);
        }
        let is_opening = size.points() - self.game.position.empty_count() < size.width().min(size.height());
        if is_opening && advice.best() != PASS && !self.opponent.strength.is_some_and(|it| it.draws_moves()) {
            let least = LEAST_RELATIVE_SHARE * advice.suggestions[0].share;
            advice.suggestions.retain(|it| it.share >= least && it.point != PASS);
            let shares: Vec<f32> = advice.suggestions.iter().map(|it| it.share.max(f32::EPSILON)).collect();
            advice.suggestions.swap(0, self.opponent.random.weighted(&shares));
        }
        let chosen = if self.explains { advice::reason(&self.game, &advice) } else { self.game.name(advice.best()) };
        writeln!(self.out, "{} plays {chosen}", color_name(self.game.to_move))?;
        Ok(Turn::Plays(advice.best()))
    }

    /// Returns the next command in lower case, without spaces or a `#` comment. It carries out `save` itself.
    fn command(&mut self, prompt: &str) -> Result<Option<String>> {
        while let Some(line) = self.out.ask(prompt)? {
            let (first, name) = line.split_once(char::is_whitespace).unwrap_or((&line, ""));
            let command: String = line.chars().take_while(|&c| c != '#').filter(|c| !c.is_whitespace()).collect();
            if first.eq_ignore_ascii_case("save") {
                match self.out.save(&self.game, name.trim().trim_matches('"')) {
                    Ok(name) => writeln!(self.out, "Saved as {name}")?,
                    Err(error) => writeln!(self.out, "Not saved: {error}")?,
                }
            } else if !command.is_empty() {
                return Ok(Some(command.to_lowercase()));
            }
        }
        Ok(writeln!(self.out).map(|()| None)?)
    }

    fn ask_person(&mut self) -> Result<Turn> {
        let mut answer = self.board(&[]);
        loop {
            writeln!(self.out, "{}", answer.trim_end())?;
            let Some(word) = self.command(&format!("{}> ", color_name(self.person)))? else { return Ok(Turn::Leaves) };
            answer = match (&*word, self.game.grid().parse(&word)) {
                ("quit" | "exit" | "q", _) => return Ok(Turn::Leaves),
                ("resign", _) => return Ok(Turn::Resigns),
                ("undo", _) if self.undo() => self.board(&[]),
                ("undo", _) => "There is no move of yours to take back".into(),
                ("hint", _) => {
                    let request = self.request();
                    advice::reason(&self.game, &self.engine.advise(&self.game, request)?)
                }
                ("score", _) => {
                    assessment::to_text(&self.game, true, &self.engine.assess(&self.game, Purpose::Explain)?, "", false)
                }
                ("help" | "?", _) => HELP.into(),
                (_, Some(point)) => match self.game.check(point, self.person) {
                    Err(reason) => format!("{} {reason}", self.game.grid().name(point)),
                    Ok(()) => return Ok(Turn::Plays(point)),
                },
                (_, None) => format!("{} is no point of this board. {HELP}", excerpt(word.as_bytes())),
            };
        }
    }

    /// Goes back to before the person's last move, if there is one.
    fn undo(&mut self) -> bool {
        let Some(last) = self.game.moves.iter().rposition(|&(color, _)| color == self.person) else { return false };
        while self.game.moves.len() > last && self.game.undo() {}
        self.out.note_change(&self.game);
        true
    }

    /// Shows the count, and lets the person correct it. Returns the result, or `None` if play goes on.
    fn agree_on_count(&mut self) -> Result<Option<String>> {
        let (count, grid) = (self.engine.count(&self.game)?, self.game.grid());
        let (mut dead, mut lead) = (count.dead.clone(), count.lead);
        loop {
            let names = if dead.is_empty() { "none".into() } else { grid.names(dead.iter().copied()) };
            let board = self.board(&dead);
            writeln!(self.out, "{board}Dead stones: {names}\nResult: {}\n{COUNT_HELP}", result_text(lead))?;
            let stone = loop {
                let word = self.command("count> ")?.unwrap_or_default();
                match (&*word, grid.parse(&word)) {
                    ("" | "done" | "ok" | "quit" | "exit" | "q" | "resign", _) | (_, Some(PASS)) => {
                        return Ok(Some(result_text(lead)));
                    }
                    ("undo", _) if self.undo() => return Ok(None),
                    (_, Some(point)) if !self.game.position.is_empty(point) => break point,
                    _ => writeln!(self.out, "{} is no stone. {COUNT_HELP}", excerpt(word.as_bytes()))?,
                }
            };
            let string: Vec<Point> = self.game.position.stones(stone).collect();
            if dead.contains(&stone) {
                dead.retain(|other| !string.contains(other));
            } else {
                dead.extend(string);
                dead.sort_unstable();
            }
            lead = if dead == count.dead { count.lead } else { Tally::new(&self.game, &dead).lead };
        }
    }
}
