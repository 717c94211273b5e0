//! The moves of stored games as examples: which ones to take, and the inputs and labels of each.

use super::{POINTS, game_hash, padded, point_number, set_inputs};
use crate::batch::{Batch, Origin, Run};
use crate::board::{Counts, Goban};
use crate::dataset::Filter;
use crate::dataset::games::{Duplicates, GameRow, GameRows};
use crate::error::{Error, Result};
use crate::go::network::{Features, FinalPass, GLOBALS, PLANES, Symmetry};
use crate::go::rules::{Assumed, Replay, refuse_long_record};
use crate::pipeline::Piece;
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

/// The games of a batch, each with its origin.
pub struct Audited(Vec<Origin>, GameRows);

impl Audited {
    pub fn of(batch: Batch) -> Audited {
        let announced = batch.runs().filter(|run| run.len() == 0 && run.origin.record().is_some());
        Audited(announced.map(|run| run.origin.clone()).collect(), GameRows::of(&batch))
    }
}

impl Piece for Audited {
    fn heap_bytes(&self) -> usize {
        size_of_val(&*self.0) + self.1.heap_bytes()
    }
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
    duplicates: Duplicates,
}

impl Index {
    /// Takes the next games of the run.
    pub fn add(&mut self, Audited(origins, games): Audited, selection: &Selection) -> Result<()> {
        for (origin, mut game) in origins.iter().zip(games.rows) {
            if selection.filter.needs_duplicates() {
                game.look_up(&mut self.duplicates)?;
            }
            if selection.takes_part(&game) && selection.filter.accepts_game(&game) {
                self.add_moves(origin, &game.record, &selection.filter)?;
            }
            (self.games, self.moves) = (self.games + 1, self.moves + game.record.move_count() as u64);
        }
        Ok(())
    }

    fn add_moves(&mut self, origin: &Origin, record: &GameRecord, filter: &Filter) -> Result<()> {
        let varies = filter.tells_positions_apart();
        let counts = if varies { counts_before_moves(record) } else { vec![Counts::default(); record.move_count()] };
        let run = Run { origin, first_case: self.moves + 1, first_move: 0, counts: &counts, planes: &[], to_move: &[] };
        filter.check(&run)?;
        let passes: Vec<bool> = (0..run.len()).map(|index| filter.accepts_board(&run, index)).collect();
        if let Err(error) = Features::check_size(record.size).and_then(|()| refuse_long_record(record)) {
            let error = error.in_game(origin.game.as_ref().map_or(0, |game| game.number), None).in_file(&origin.file);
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
