//! Plays through a game record.

use super::game::Game;
use super::grid::Grid;
use super::point::{PASS, Point};
use super::usual_komi::usual_for;
use crate::board::Color;
use crate::error::{Error, Result};
use crate::record::{GameRecord, Rules, Step};

/// The most moves and setup properties in one record. Real games have under a thousand.
pub const MAX_STEPS: usize = 20_000;

/// The komi and rules to assume where the input gives none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Assumed {
    pub komi: Option<f32>,
    pub rules: Rules,
}

impl Assumed {
    /// The rules that a record is played under.
    fn rules_of(self, record: &GameRecord) -> Rules {
        record.info.rules().unwrap_or(self.rules)
    }

    /// Returns the usual komi for a record, if neither it nor these give one.
    pub fn guessed_komi(self, record: &GameRecord) -> Option<f32> {
        (record.info.komi.is_none() && self.komi.is_none()).then(|| usual_for(record, self.rules_of(record)))
    }
}

/// Fails for a record that would take an engine unreasonably long.
pub fn refuse_long_record(record: &GameRecord) -> Result<()> {
    if record.steps.len() > MAX_STEPS {
        return Err(Error::data(format!("the engine takes records of up to {MAX_STEPS} moves and setup stones")));
    }
    Ok(())
}

/// Returns the game after that many moves, or after all of them.
pub fn game_after(record: &GameRecord, moves: usize, assumed: Assumed) -> Game {
    let mut replay = Replay::new(record, assumed);
    replay.go_to(moves);
    replay.game
}

/// A cursor in a record. It stands before a move, after any setup that precedes that move.
pub struct Replay<'a> {
    pub game: Game,
    pub played: usize,
    rest: &'a [Step],
    knows_mover: bool,
}

impl<'a> Replay<'a> {
    pub fn new(record: &'a GameRecord, assumed: Assumed) -> Replay<'a> {
        let komi = record
            .info
            .komi
            .map(|komi| komi as f32)
            .or(assumed.komi)
            .or(assumed.guessed_komi(record))
            .unwrap_or_default();
        let mut game = Game::new(record.size, komi).with_rules(assumed.rules_of(record));
        game.stated_handicap = record
            .info
            .handicap
            .map(|stones| stones as usize)
            .filter(|stones| (2..record.size.points()).contains(stones));
        let mut replay = Replay { game, rest: &record.steps, played: 0, knows_mover: false };
        replay.prepare();
        replay
    }

    pub fn next_move(&self) -> Option<(Color, Point)> {
        move_of(self.game.grid(), *self.rest.first()?)
    }

    /// False for a diagram that names no side to move.
    pub fn knows_mover(&self) -> bool {
        self.knows_mover
    }

    pub fn go_to(&mut self, moves: usize) {
        while self.played < moves && self.advance() {}
    }

    /// Plays the next move, if there is one. As in counting, nothing is illegal.
    pub fn advance(&mut self) -> bool {
        let Some((color, point)) = self.next_move() else { return false };
        self.game.play_recorded(point, color);
        (self.rest, self.played) = (&self.rest[1..], self.played + 1);
        self.prepare();
        true
    }

    fn prepare(&mut self) {
        let grid = self.game.grid();
        let (setup, rest) =
            self.rest.split_at(self.rest.iter().take_while(|step| move_of(grid, **step).is_none()).count());
        if setup.iter().any(|step| matches!(step, Step::Setup(..))) {
            self.game.set_up(|board| {
                for &step in setup {
                    let Step::Setup(stone, [left, top], [right, bottom]) = step else { continue };
                    for (column, row) in (top..=bottom).flat_map(|row| (left..=right).map(move |column| (column, row)))
                    {
                        board.set(column.into(), row.into(), stone);
                    }
                }
            });
            let counts = self.game.board().counts();
            if self.played == 0 && counts.white == 0 && counts.black > 1 {
                (self.game.to_move, self.knows_mover) = (Color::White, true);
            }
        }
        self.rest = rest;
        let named = rest.first().into_iter().chain(setup.iter().rev()).find_map(|step| step.mover());
        self.knows_mover |= named.is_some();
        self.game.to_move = named.unwrap_or(self.game.to_move);
    }
}

impl Game {
    /// The game after that many moves of a record, or after all of them, with the record's rules and komi, or the usual komi.
    pub fn from_record(record: &GameRecord, moves: usize) -> Game {
        game_after(record, moves, Assumed::default())
    }

    /// Plays a record's move, which may even replace a stone.
    pub(crate) fn play_recorded(&mut self, point: Point, color: Color) {
        if point != PASS && !self.position.is_empty(point) {
            let (column, row) = self.grid().place(point);
            self.set_up(|board| board.set(column, row, None));
        }
        self.force(point, color);
    }
}

fn move_of(grid: Grid, step: Step) -> Option<(Color, Point)> {
    match step {
        Step::Move(color, [column, row]) => Some((color, grid.point(column.into(), row.into()))),
        Step::Pass(color) => Some((color, PASS)),
        Step::Setup(..) | Step::Turn(_) => None,
    }
}
