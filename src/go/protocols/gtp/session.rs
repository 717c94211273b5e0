//! The state of a GTP session, and the commands that set up its board.

use std::path::Path;

use super::arguments::{color, exactly, number, vertex};
use super::clock::Clock;
use super::protocol::Reply;
use crate::board::{Board, Size};
use crate::error::Result;
use crate::go::engine::Engine;
use crate::go::play::opponent::Opponent;
use crate::go::protocols::KATAGO_VERSION;
use crate::go::protocols::settings::Settings;
use crate::go::rules::{Assumed, Game, color_name, game_after};
use crate::go::solver::Solver;
use crate::record::GameRecord;

/// GTP has letters for this many columns.
pub const MAX_SIDE: usize = 25;

/// The files that `loadsgf` and `printsgf` name.
pub trait Files {
    /// Reads the first game of a file.
    fn load(&self, path: &Path) -> Result<GameRecord>;
    fn save(&self, path: &Path, sgf: &str) -> Result<()>;
}

pub struct Session<'a> {
    /// The answers to `name` and `version`.
    pub name: String,
    pub version: String,
    /// Whether `play` takes the moves that KataGo tolerates.
    is_tolerant: bool,
    pub(super) settings: Settings,
    pub(super) engine: Box<dyn Engine>,
    pub(super) solver: Solver,
    pub opponent: Opponent,
    pub(super) clock: Clock,
    pub(super) game: Game,
    pub(super) assumed: Assumed,
    files: &'a dyn Files,
}

impl<'a> Session<'a> {
    /// Starts on an empty 19x19 board. The limits of `settings` replace the engine's own in `genmove`.
    pub fn new(engine: Box<dyn Engine>, settings: Settings, assumed: Assumed, files: &'a dyn Files) -> Session<'a> {
        let game = Game::new(Size::STANDARD, assumed.komi.unwrap_or(0.0)).with_rules(assumed.rules);
        Session {
            name: "stonecount".into(),
            version: env!("CARGO_PKG_VERSION").into(),
            is_tolerant: false,
            settings,
            engine,
            solver: Solver::default(),
            opponent: Opponent::new(None, None, 0),
            clock: Clock::default(),
            game,
            assumed,
            files,
        }
    }

    /// Takes KataGo's name, by which clients choose their commands, and its tolerance. The board starts at `size`.
    pub fn stand_in_for_katago(&mut self, size: Size) {
        (self.name, self.version) = ("KataGo".into(), format!("{KATAGO_VERSION}+stonecount-{}", self.version));
        self.is_tolerant = true;
        self.game = Game::new(size, self.game.komi).with_rules(self.game.rules);
    }

    /// Takes `SIDE`, `WIDTH HEIGHT` or `WIDTH:HEIGHT`.
    pub(super) fn boardsize(&mut self, words: &[String]) -> Reply {
        let (width, height) = match words {
            [word] => word.split_once(':').unwrap_or((word, word)),
            [width, height] => (width.as_str(), height.as_str()),
            _ => return Err("syntax error: expected a side, or a width and a height".into()),
        };
        let side = |word| {
            Ok::<_, String>(usize::try_from(number::<i64>(word)?).ok().filter(|side| (2..=MAX_SIDE).contains(side)))
        };
        let size = side(width)?.zip(side(height)?).and_then(|(width, height)| Size::new(width, height));
        self.clear(size.ok_or("unacceptable size")?)
    }

    pub(super) fn clear(&mut self, size: Size) -> Reply {
        self.game = Game::new(size, self.game.komi).with_rules(self.assumed.rules);
        self.opponent.resignation.start_new_game();
        self.clock.restart();
        self.clear_cache()
    }

    pub(super) fn clear_cache(&mut self) -> Reply {
        self.engine.analyzer().into_iter().for_each(|analyzer| analyzer.clear());
        Ok(String::new())
    }

    /// Replaces the game by the stones of `COLOR VERTEX ...`, with Black to move.
    pub(super) fn set_position(&mut self, words: &[String]) -> Reply {
        let (grid, mut board) = (self.game.grid(), Board::new(self.game.grid().size));
        for pair in words.chunks(2) {
            let [side, point] = exactly(pair)?;
            let (column, row) = grid.place(vertex(grid, point)?.placed().ok_or("invalid coordinate")?);
            board.set(column, row, Some(color(side)?));
        }
        let mut game = Game::new(grid.size, self.game.komi).with_rules(self.game.rules);
        game.set_up(|stones| *stones = board);
        if grid.size.points() - game.position.empty_count() != words.len() / 2 {
            return Err("illegal stone placements: a point is named twice, or stones have no liberties".into());
        }
        self.game = game;
        self.opponent.resignation.start_new_game();
        Ok(String::new())
    }

    pub(super) fn komi(&mut self, words: &[String]) -> Reply {
        let komi: f32 = number(exactly::<1>(words)?[0])?;
        self.game.komi = Some(komi).filter(|komi| komi.abs() <= Game::MAX_KOMI).ok_or("unacceptable komi")?;
        Ok(String::new())
    }

    pub(super) fn play(&mut self, words: &[String]) -> Reply {
        let [side, point] = exactly(words)?;
        let (side, point) = (color(side)?, vertex(self.game.grid(), point)?);
        let check = if self.is_tolerant { Game::check_tolerantly } else { Game::check_leniently };
        check(&self.game, point, side).map_err(|_| "illegal move")?;
        self.game.force(point, side);
        Ok(String::new())
    }

    pub(super) fn loadsgf(&mut self, words: &[String]) -> Reply {
        // GTP has no quoting, so a name with spaces arrives as several words.
        let (name, before) = match words {
            [] => return Err("syntax error: expected a file".into()),
            [name @ .., last] if !name.is_empty() && !Path::new(&words.join(" ")).exists() => (name, number(last)?),
            name => (name, usize::MAX),
        };
        let moves = before.checked_sub(1).ok_or("moves count from 1")?;
        let cannot_load = |error| format!("cannot load file: {error}");
        let record = self.files.load(Path::new(&name.join(" "))).map_err(cannot_load)?;
        if record.size.width().max(record.size.height()) > MAX_SIDE {
            return Err(format!("cannot load file: GTP has no names for the points of a {} board", record.size));
        }
        self.game = game_after(&record, moves, self.assumed);
        self.opponent.resignation.start_new_game();
        Ok(color_name(self.game.to_move).to_lowercase())
    }

    /// Answers with the game as SGF, or saves it in the file that is named.
    pub(super) fn printsgf(&mut self, words: &[String]) -> Reply {
        let sgf = self.game.to_sgf(&[]).finish();
        match &*words.join(" ") {
            "" | "-" => Ok(sgf.replace('\n', "")),
            name => self.files.save(Path::new(name), &sgf).map(|()| String::new()).map_err(|error| error.to_string()),
        }
    }
}
