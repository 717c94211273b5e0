//! The moves of stored games as examples: which ones to take, and the inputs and labels of each.

use super::{POINTS, padded, point_number, set_inputs};
use crate::batch::{Boards, Run};
use crate::board::Goban;
use crate::dataset::Filter;
use crate::dataset::parts::{game_hash, is_for_validation};
use crate::error::{Error, Result};
use crate::go::network::{Features, FinalPass, GLOBALS, PLANES, Symmetry};
use crate::go::rules::{Assumed, Replay, refuse_long_record};
use crate::record::{GameRecord, Outcome, Step};
use crate::scan::GameRow;

/// Which moves become examples.
pub struct Selection {
    pub filter: Filter,
    /// `Some(true)` takes only the games that are kept for validation, and `Some(false)` only the others.
    pub validation: Option<bool>,
    pub valid_share: f64,
    pub seed: u64,
}

/// Lists the chosen moves, as stretches of consecutive moves of one game.
#[derive(Default)]
pub struct Index {
    /// For each stretch: the game, the first move among those of all games, and the length. All count from 0.
    pub stretches: Vec<[u64; 3]>,
    /// Why games that pass the selection were left out.
    pub warnings: Vec<Error>,
    games: u64,
    moves: u64,
}

impl Index {
    /// Takes the next game of the run.
    pub fn add(&mut self, game: &GameRow, selection: &Selection) -> Result<()> {
        if selection.takes_part(game) {
            self.add_moves(game, &selection.filter)?;
        }
        (self.games, self.moves) = (self.games + 1, self.moves + game.record.move_count() as u64);
        Ok(())
    }

    fn add_moves(&mut self, GameRow { file, number, record, origin }: &GameRow, filter: &Filter) -> Result<()> {
        let boards = match filter.tells_positions_apart() {
            true => boards_before_moves(record),
            false => Boards { counts: vec![Default::default(); record.move_count()], ..Boards::default() },
        };
        let verdict = filter.test(Run { first_case: self.moves + 1, ..Run::new(origin, &boards) })?;
        let stretches = verdict.stretches(boards.counts.len());
        if let Err(error) = Features::check_size(record.size).and_then(|()| refuse_long_record(record)) {
            let error = error.in_game(*number, None).in_file(file);
            self.warnings.extend((!stretches.is_empty()).then(|| error.with_note("the game is left out")));
            return Ok(());
        }
        self.stretches
            .extend(stretches.iter().map(|moves| [self.games, self.moves + moves.start as u64, moves.len() as u64]));
        Ok(())
    }
}

impl Selection {
    fn takes_part(&self, game: &GameRow) -> bool {
        let is_valid = || is_for_validation(game_hash(game.record.opening_hash(), self.seed), self.valid_share);
        game.record.move_count() > 0 && self.validation.is_none_or(|wanted| wanted == is_valid())
    }
}

fn boards_before_moves(record: &GameRecord) -> Boards {
    let (mut goban, mut boards) = (Goban::new(record.size, true), Boards::default());
    for &step in &record.steps {
        if step.is_move() {
            boards.counts.push(goban.counts());
            boards.planes.extend_from_slice(goban.planes());
            boards.to_move.push(step.mover());
        }
        match step {
            Step::Move(color, [column, row]) => _ = goban.play(column.into(), row.into(), color),
            Step::Setup(stone, first, last) => goban.set_rectangle(first, last, stone),
            Step::Pass(_) | Step::Turn(_) => {}
        }
    }
    boards
}

/// The inputs and labels of a batch of moves.
#[derive(Default)]
pub struct Examples {
    pub planes: Vec<f32>,
    pub globals: Vec<f32>,
    pub moves: Vec<i64>,
    pub won: Vec<i8>,
    pub move_numbers: Vec<i64>,
}

impl Examples {
    /// Returns `None` if there is no memory for so many.
    pub fn with_capacity(examples: usize) -> Option<Examples> {
        let mut empty = Examples { globals: Vec::with_capacity(examples * GLOBALS), ..Examples::default() };
        empty.planes.try_reserve_exact(examples.checked_mul(PLANES * POINTS)?).ok().map(|()| empty)
    }

    /// Adds the move of `record` that follows `played` others.
    pub fn push(&mut self, record: &GameRecord, played: usize, symmetry: Symmetry) -> Result<()> {
        let mut replay = Replay::new(record, Assumed::default());
        replay.go_to(played);
        let (mover, point) = replay.next_move().ok_or_else(|| Error::data("the game has no such move"))?;
        let (features, start) = (Features::encode(&replay.game, symmetry, FinalPass::AsRuled)?, self.planes.len());
        self.planes.resize(start + PLANES * POINTS, 0.0);
        set_inputs(&features).for_each(|(plane, place)| self.planes[start + plane * POINTS + place] = 1.0);
        self.globals.extend(features.globals());
        let turned = point_number(replay.game.grid(), point).map(|point| symmetry.apply(point, record.size));
        self.moves.push(turned.map_or(POINTS, |point| padded(point, record.size)) as i64);
        self.won.push(match record.info.outcome() {
            Some(Outcome::Win(winner, _)) => 2 * i8::from(winner == mover) - 1,
            Some(Outcome::Draw) | None => 0,
        });
        self.move_numbers.push(played as i64);
        Ok(())
    }
}
