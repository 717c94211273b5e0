//! Judges the boards of a scan on all threads, and hands the results on in order.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::boards::{GameMaker, InputBoard};
use super::records::before_move;
use crate::error::Result;
use crate::go::engine::Engine;
use crate::output::tables::Column;
use crate::pipeline::{CONTINUE, lock};
use crate::scan::Scan;
use crate::settings::Needs;
use crate::system::threads::thread_pool;

/// The boards for each thread in a round. Long rounds waste less time at their ends, and short ones show rows sooner.
const MIN_BOARDS_A_ROUND: usize = 8;
const MAX_BOARDS_A_ROUND: usize = 256;
/// After a shorter round, the next has twice the boards.
const SHORT_ROUND: Duration = Duration::from_secs(1);

/// Lets copies of `engine` `judge` batches of boards, and hands each board and its result to `deliver`.
///
/// Of a record it takes the position before move `number`, if that is given. The boards before an error are delivered.
pub(super) fn judge_all<T: Send>(
    scan: &Scan,
    engine: &dyn Engine,
    (maker, number): (GameMaker, Option<u64>),
    judge: impl Fn(&mut dyn Engine, &[InputBoard]) -> Result<Vec<T>> + Sync,
    mut deliver: impl FnMut(InputBoard, T) -> Result<()> + Send,
) -> Result<()> {
    scan.require_numbers()?;
    let pool = thread_pool(scan.settings.threads)?;
    let engines: Vec<_> = (0..pool.current_num_threads()).map(|_| Mutex::new(engine.fork())).collect();
    let judge = |boards: &[InputBoard]| {
        scan.cancel.check()?;
        judge(&mut **lock(&engines[pool.current_thread_index().unwrap_or(0)]), boards)
    };
    let mut run_round = |boards: Vec<InputBoard>| {
        let batches = boards.par_chunks(engine.batch_size()).with_max_len(1).map(&judge);
        let results = pool.install(|| batches.collect::<Result<Vec<_>>>())?;
        // A search that was stopped has no true result.
        scan.cancel.check()?;
        boards.into_iter().zip(results.into_iter().flatten()).try_for_each(|(board, result)| deliver(board, result))
    };
    let (mut waiting, mut round) = (Vec::new(), MIN_BOARDS_A_ROUND);
    let read = scan.for_each_run(Needs::whole_boards().and(Column::needs(&maker.columns)), &mut |run| {
        if run.len() == 0 {
            return CONTINUE;
        }
        maker.boards(before_move(run, number)?, |board| {
            waiting.push(board);
            if waiting.len() >= round * engines.len() {
                let start = Instant::now();
                run_round(std::mem::take(&mut waiting))?;
                round = if start.elapsed() < SHORT_ROUND { MAX_BOARDS_A_ROUND.min(2 * round) } else { round };
            }
            Ok(())
        })?;
        CONTINUE
    });
    let last_round = run_round(waiting);
    read.and(last_round)
}
