//! The commands of a game against the engine: its moves, handicaps and time.

use std::time::Instant;

use super::arguments::{color, exactly, number, vertex};
use super::protocol::Reply;
use super::session::Session;
use crate::board::Color;
use crate::error::Result;
use crate::go::engine::{AnalysisOptions, MoveRequest};

use crate::go::rules::{Game, PASS, Point, handicap};
use crate::record::Scoring;

/// The kinds of `genmove`.
#[derive(Clone, Copy, PartialEq)]
pub enum Generation {
    Play,
    /// Names the move without playing it.
    Suggest,
    /// Plays on until no dead stone of the opponent is left.
    Cleanup,
}

impl Session<'_> {
    pub(super) fn generate(&mut self, words: &[String], kind: Generation) -> Reply {
        let chosen = self.choose_move(color(exactly::<1>(words)?[0])?, kind, AnalysisOptions::default());
        Ok(chosen.map_err(|error| error.to_string())?.map_or("resign".into(), |point| self.game.grid().name(point)))
    }

    /// Returns `None` if the engine resigns.
    pub(super) fn choose_move(
        &mut self,
        side: Color,
        kind: Generation,
        options: AnalysisOptions,
    ) -> Result<Option<Point>> {
        let (mut game, start) = (self.game.clone(), Instant::now());
        game.to_move = side;
        let allowance = self.clock.allowance(side, game.position.empty_count(), self.settings.lag);
        let deadline = allowance.filter(|_| kind != Generation::Suggest).map(|time| start + time);
        let cleanup = kind == Generation::Cleanup || game.rules.scoring == Scoring::Area;
        let request = MoveRequest { deadline, cleanup, options, budget: Some(self.settings.budget), explained: 0 };
        let advantage = self.settings.advantage.map(|_| self.settings.stance(side).black_advantage);
        let advice = self.opponent.choose(&mut *self.engine, &game, request, advantage)?;
        if kind != Generation::Suggest {
            self.opponent.resignation.terms = self.settings.resignation;
            self.clock.spend(side, start.elapsed());
            if kind == Generation::Play
                && self.settings.may_resign
                && self.opponent.resignation.is_due(
                    &game,
                    advice.practical_chance,
                    self.engine.accuracy(game.grid().size),
                )
            {
                return Ok(None);
            }
            self.game.force(advice.best(), side);
        }
        Ok(Some(advice.best()))
    }

    fn place_handicap(&mut self, stones: Option<Vec<Point>>) -> Reply {
        let grid = self.game.grid();
        if self.game.position.strings().next().is_some() {
            return Err("board not empty".into());
        }
        let stones = stones
            .filter(|stones| (2..grid.size.points()).contains(&stones.len()))
            .ok_or("invalid number of stones")?;
        self.game = Game::with_handicap(&self.game, &stones);
        Ok(grid.names(stones))
    }

    pub(super) fn fixed_handicap(&mut self, words: &[String]) -> Reply {
        self.place_handicap(handicap::fixed(self.game.grid(), number(exactly::<1>(words)?[0])?))
    }

    pub(super) fn place_free_handicap(&mut self, words: &[String]) -> Reply {
        let (grid, count) = (self.game.grid(), number(exactly::<1>(words)?[0])?);
        self.place_handicap((count < grid.size.points()).then(|| handicap::free(grid, count)))
    }

    pub(super) fn set_free_handicap(&mut self, words: &[String]) -> Reply {
        let mut stones = words.iter().map(|word| vertex(self.game.grid(), word)).collect::<Result<Vec<_>, _>>()?;
        stones.sort_unstable();
        stones.dedup();
        if stones.len() < words.len().max(2) || stones.contains(&PASS) {
            return Err("bad vertex list".into());
        }
        self.place_handicap(Some(stones)).map(|_| String::new())
    }
}
