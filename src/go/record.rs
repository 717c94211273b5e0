//! A game record, and the way through it.

use std::sync::Arc;

use super::game::{Game, Rules};
use super::grid::{Grid, PASS, Point};
use crate::batch::Origin;
use crate::board::Color;
use crate::error::{Error, Result};
use crate::record::{self, GameRecord, Rank, Scoring, Step, WonBy};

/// Moves and setup properties in one record. Real games have under a thousand.
pub const MAX_STEPS: usize = 20_000;

/// What to assume where the input is silent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Assumed {
    pub komi: Option<f32>,
    pub rules: Rules,
}

#[derive(Clone, Debug)]
pub(crate) struct Record(Arc<GameRecord>);

impl std::ops::Deref for Record {
    type Target = GameRecord;

    fn deref(&self) -> &GameRecord {
        &self.0
    }
}

/// How a game ended, if one side won it on the board.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    pub winner: Color,
    /// Black's lead, if the game was counted.
    pub lead: Option<f32>,
}

impl Record {
    /// `None` for boards that are from no game, or were read without their moves.
    pub fn of(origin: &Origin) -> Option<Result<Record>> {
        let game = origin.game.as_ref()?;
        let record = game.record.clone()?;
        if record.steps.len() > MAX_STEPS {
            let fault = format!("the engine takes records of up to {MAX_STEPS} moves and setup stones");
            return Some(Err(Error::data(fault).in_game(game.number, None).in_file(&origin.file)));
        }
        Some(Ok(Record(record)))
    }

    pub fn komi(&self) -> Option<f32> {
        self.info.komi.map(|komi| komi as f32)
    }

    /// Whether it starts from an empty board.
    pub fn is_even(&self) -> bool {
        !self.steps.iter().any(|step| matches!(step, Step::Setup(Some(_), ..)))
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let outcome = self.info.outcome()?;
        let record::Outcome::Win(winner, Some(WonBy::Points(_) | WonBy::Resignation)) = outcome else { return None };
        Some(Outcome { winner, lead: outcome.lead().map(|lead| lead as f32) })
    }

    /// The mean of the players' professional dan ranks, rounded up. Any other rank counts as 1.
    pub fn level(&self) -> Option<usize> {
        // Older records write a professional's rank as 9d.
        let dan = |color| match self.info.rank(color) {
            Some(Rank::Professional(dan) | Rank::Dan(dan)) => usize::from(dan).min(9),
            _ => 1,
        };
        self.info.text(record::Field::BlackRank).and(self.info.text(record::Field::WhiteRank))?;
        Some((dan(Color::Black) + dan(Color::White)).div_ceil(2))
    }

    pub fn replay(&self, assumed: Assumed) -> Replay<'_> {
        let rules = self
            .info
            .rules()
            .map(|rules| if rules.scoring == Scoring::Area { Rules::Chinese } else { Rules::Japanese });
        let game = Game::new(self.size, self.komi().or(assumed.komi).unwrap_or(0.0));
        let mut replay = Replay {
            game: game.with_rules(rules.unwrap_or(assumed.rules)),
            rest: &self.steps,
            played: 0,
            knows_mover: false,
        };
        replay.prepare();
        replay
    }

    /// The game after that many moves, or after all of them.
    pub fn game_after(&self, moves: usize, assumed: Assumed) -> Game {
        let mut replay = self.replay(assumed);
        replay.go_to(moves);
        replay.game
    }
}

/// Stands before a move, with the setup that precedes the move done.
pub struct Replay<'a> {
    pub game: Game,
    pub played: usize,
    rest: &'a [Step],
    knows_mover: bool,
}

impl Replay<'_> {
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
        if point != PASS && !self.game.position.is_empty(point) {
            let (column, row) = self.game.grid().place(point);
            self.game.set_up(|board| board.set(column, row, None));
        }
        self.game.force(point, color);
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

pub fn move_of(grid: Grid, step: Step) -> Option<(Color, Point)> {
    match step {
        Step::Move(color, [column, row]) => Some((color, grid.point(column.into(), row.into()))),
        Step::Pass(color) => Some((color, PASS)),
        Step::Setup(..) | Step::Turn(_) => None,
    }
}
