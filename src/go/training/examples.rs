//! The moves of stored games as examples: which ones to take, and the inputs and labels of each.

use super::{POINTS, game_hash, padded, point_number, set_inputs};
use crate::batch::{GameTag, Origin, Run};
use crate::board::{Counts, Goban, Sides};
use crate::dataset::Filter;
use crate::dataset::games::GameRow;
use crate::error::{Error, Result};
use crate::go::network::{Features, FinalPass, GLOBALS, PLANES, Symmetry};
use crate::go::rules::{Assumed, Replay, refuse_long_record};
use crate::record::{GameRecord, Outcome, Step};

/// The bits of a game's hash that the split looks at. KataGo's rows keep as many in their first number.
const SPLIT_BITS: u32 = 22;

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
        if selection.takes_part(game) && selection.filter.accepts_game(game) {
            self.add_moves(game, &selection.filter)?;
        }
        (self.games, self.moves) = (self.games + 1, self.moves + game.record.move_count() as u64);
        Ok(())
    }

    fn add_moves(&mut self, GameRow { file, number, record, .. }: &GameRow, filter: &Filter) -> Result<()> {
        let game = Some(GameTag { number: *number, ..GameTag::default() });
        let origin = &Origin { game, ..Origin::new(file, record.size, Sides::Colors) };
        let varies = filter.tells_positions_apart();
        let counts = if varies { counts_before_moves(record) } else { vec![Counts::default(); record.move_count()] };
        let run = Run { origin, first_case: self.moves + 1, first_move: 0, counts: &counts, planes: &[], to_move: &[] };
        filter.check(&run)?;
        let passes: Vec<bool> = (0..run.len()).map(|index| filter.accepts_board(&run, index)).collect();
        if let Err(error) = Features::check_size(record.size).and_then(|()| refuse_long_record(record)) {
            let error = error.in_game(*number, None).in_file(file);
            self.warnings.extend(passes.contains(&true).then(|| error.with_note("the game is left out")));
            return Ok(());
        }
        let mut first = self.moves;
        for stretch in passes.chunk_by(|a, b| a == b) {
            self.stretches.extend(stretch[0].then_some([self.games, first, stretch.len() as u64]));
            first += stretch.len() as u64;
        }
        Ok(())
    }
}

impl Selection {
    fn takes_part(&self, game: &GameRow) -> bool {
        game.fingerprint.is_some_and(|fingerprint| {
            let place = (game_hash(fingerprint, self.seed) % (1 << SPLIT_BITS)) as f64 / f64::from(1 << SPLIT_BITS);
            self.validation.is_none_or(|wanted| wanted == (place < self.valid_share))
        })
    }
}

fn counts_before_moves(record: &GameRecord) -> Vec<Counts> {
    let (mut goban, mut counts) = (Goban::new(record.size, false), Vec::new());
    for &step in &record.steps {
        counts.extend(step.is_move().then(|| goban.counts()));
        match step {
            Step::Move(color, [column, row]) => _ = goban.play(column.into(), row.into(), color),
            Step::Setup(stone, first, last) => goban.set_rectangle(first, last, stone),
            Step::Pass(_) | Step::Turn(_) => {}
        }
    }
    counts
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
