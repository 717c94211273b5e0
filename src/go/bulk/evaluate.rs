//! Evaluates a stream of boards with a network, on all threads and in order.

use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::boards::Found;
use crate::error::{Error, Result};
use crate::go::engine::{AnalysisOptions, Limits, Snapshot};
use crate::go::network::{Features, Network};
use crate::go::rules::{color_name, rounded};
use crate::go::search::Search;
use crate::input::Cancel;
use crate::output::tables::{Cell, ColumnType};
use crate::pipeline::lock;
use crate::record::Field;
use crate::settings::{GameDetail, Options, thread_pool};

/// Each thread gets about this many visits, and at least this many boards, before rows are handed on.
/// That bounds the memory, and the time that threads wait for the last of them.
const VISITS_A_ROUND: usize = 256;
const MIN_BOARDS_A_ROUND: usize = 8;
/// At one visit, this many boards go through the network together.
const BOARDS_A_BATCH: usize = 4;

/// A board with the network's judgment of it, or with the reason why it has none.
pub struct Evaluated {
    pub board: Found,
    pub result: Result<Snapshot>,
}

impl Evaluated {
    const COLUMNS: [(&str, ColumnType); 9] = [
        ("case", ColumnType::Integer),
        ("file", ColumnType::Text),
        ("game", ColumnType::Integer),
        ("move", ColumnType::Integer),
        ("to_move", ColumnType::Text),
        ("komi", ColumnType::Real),
        ("lead", ColumnType::Real),
        ("win_probability", ColumnType::Real),
        ("best_move", ColumnType::Text),
    ];

    /// The komi has a column already.
    fn meta_fields(meta: bool) -> impl Iterator<Item = Field> {
        Field::META.iter().copied().filter(move |&field| meta && field != Field::Komi)
    }

    pub fn columns(meta: bool) -> Vec<(&'static str, ColumnType)> {
        let more = Evaluated::meta_fields(meta).map(|field| (field.name(), ColumnType::Text));
        Evaluated::COLUMNS.into_iter().chain(more).collect()
    }

    pub fn cells(&self, meta: bool) -> Vec<Cell<'_>> {
        let (Found { game, info, .. }, snapshot) = (&self.board, self.result.as_ref().ok());
        let mut cells = self.board.place_cells().to_vec();
        cells.extend([
            color_name(game.to_move).into(),
            rounded(game.komi, 3).into(),
            snapshot.map(|snapshot| rounded(snapshot.root.standing.lead, 2)).into(),
            snapshot.map(|snapshot| rounded(snapshot.root.standing.black_wins, 4)).into(),
            snapshot.map(|snapshot| game.grid().name(snapshot.best())).into(),
        ]);
        cells.extend(Evaluated::meta_fields(meta).map(|field| info.as_ref().and_then(|info| info.text(field)).into()));
        cells
    }
}

/// Gathers boards, and evaluates them in rounds. A board's result does not depend on the others or on the threads.
pub struct BulkEvaluator {
    pool: rayon::ThreadPool,
    /// One for each thread of the pool.
    searches: Vec<Mutex<Search>>,
    visits: u32,
    pub ownership: bool,
    pub cancel: Cancel,
    waiting: Vec<Found>,
}

impl BulkEvaluator {
    pub fn new(network: &Arc<Network>, visits: u32, threads: usize, seed: u64) -> Result<BulkEvaluator> {
        let pool = thread_pool(threads)?;
        let searches = (0..pool.current_num_threads()).map(|_| Mutex::new(Search::new(network, 1, seed))).collect();
        Ok(BulkEvaluator { pool, searches, visits, ownership: false, cancel: Cancel::default(), waiting: Vec::new() })
    }

    /// Returns `options` with what an engine needs of each board.
    pub fn reading_options(options: Options) -> Options {
        options.switch(|switches| {
            (switches.planes, switches.mixed_sides, switches.games) = (true, true, GameDetail::Record)
        })
    }

    /// Takes a board, and returns the results of a round if that board completes one.
    pub fn push(&mut self, board: Found) -> Result<Vec<Evaluated>> {
        self.waiting.push(board);
        let round = (VISITS_A_ROUND / self.visits as usize).max(MIN_BOARDS_A_ROUND) * self.searches.len();
        if self.waiting.len() < round { Ok(Vec::new()) } else { self.flush() }
    }

    /// Returns the results of all boards that wait.
    pub fn flush(&mut self) -> Result<Vec<Evaluated>> {
        let (boards, batch) = (std::mem::take(&mut self.waiting), if self.visits == 1 { BOARDS_A_BATCH } else { 1 });
        let batches = boards.into_par_iter().chunks(batch).with_max_len(1).map(|boards| self.evaluate(boards));
        Ok(self.pool.install(|| batches.collect::<Result<Vec<_>>>())?.into_iter().flatten().collect())
    }

    fn evaluate(&self, boards: Vec<Found>) -> Result<Vec<Evaluated>> {
        let check = |board: &Found| Features::check_size(board.game.grid().size).map_err(|error| board.locate(error));
        let games: Vec<_> = boards.iter().filter(|board| check(board).is_ok()).map(|board| &board.game).collect();
        let limits = Limits { stop: Some(self.cancel.flag()), ..Limits::visits(self.visits) };
        let options = AnalysisOptions { ownership: self.ownership, ..AnalysisOptions::default() };
        self.cancel.check()?;
        let search = &self.searches[self.pool.current_thread_index().unwrap_or(0)];
        let mut snapshots = lock(search).analyze_each(&games, limits, options)?.into_iter();
        let missing = || Error::data("the board was not evaluated");
        let evaluated =
            |board| Evaluated { result: check(&board).and_then(|()| snapshots.next().ok_or_else(missing)), board };
        Ok(boards.into_iter().map(evaluated).collect())
    }
}
