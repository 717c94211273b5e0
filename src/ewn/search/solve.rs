//! Exact values of positions.

use std::sync::Arc;

use super::evaluation::RaceHeuristic;
use super::expectiminimax::Search;
use super::limit::Limit;
use super::retrograde::RetrogradeAnalysis;
use super::value::{SOLVED, Value, red_wins};
use crate::error::{Error, Result};
use crate::ewn::rules::{Die, Move, Position, Side, State, Step};
use crate::ewn::tablebase::Tablebase;

/// The node limit of the first search, which every position gets. Most need far fewer nodes.
const QUICK_NODES: u64 = 1_000_000;
/// The default node limit of the second search, which runs if retrograde analysis does not fit in memory.
const LONG_NODES: u64 = 40_000_000;
/// If more placements than this can follow, the long search is unlikely to finish, and a short one runs instead.
const MAX_PLACEMENTS_FOR_LONG_SEARCH: f64 = 2e10;
/// The default node limit of that short search.
const SHORT_NODES: u64 = 3_000_000;
/// The most memory for the transposition table or the retrograde analysis.
const MAX_BYTES: usize = 2 << 30;
/// The size of the transposition table for each node of the limit.
const TABLE_BYTES_PER_NODE: usize = 16;
/// How many table sizes are tried, each a quarter of the last, when memory is short.
const ALLOCATION_ATTEMPTS: usize = 16;

/// The outcome of a position under best play.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    red_wins: f64,
    best: Option<[(Move, f64); 6]>,
}

impl Solution {
    /// Red's win probability before the roll.
    pub fn red_wins(&self) -> f64 {
        self.red_wins
    }

    /// A best move for a roll, and Red's win probability after it. There is none once the game is over.
    pub fn best_move(&self, die: Die) -> Option<(Move, f64)> {
        self.best.map(|best| best[die.face()])
    }
}

/// The resources for solving a position.
#[derive(Default)]
pub struct SolveOptions {
    /// A node limit that replaces the default ones.
    pub max_nodes: Option<u64>,
    pub tablebase: Option<Arc<Tablebase>>,
}

/// Solves a position, with `to_move` about to roll. Probabilities are right to within 1e-14.
///
/// A position that is too large gives an error of the kind [`Usage`](crate::ErrorKind::Usage), after a search of
/// 40 million nodes at most. Solving takes up to 2 GiB. Three pieces a side can always be solved.
pub fn solve(position: &Position, to_move: Side) -> Result<Solution> {
    solve_with(position, to_move, &SolveOptions::default(), || ())
}

/// Solves a position, and calls `on_slow` if the first search does not find the answer.
pub fn solve_with(
    position: &Position,
    side: Side,
    solve_options: &SolveOptions,
    on_slow: impl FnOnce(),
) -> Result<Solution> {
    if let Some(winner) = position.winner() {
        return Ok(Solution { red_wins: f64::from(winner == Side::Red), best: None });
    }
    let state = position.state(side);
    let max_nodes =
        solve_options.max_nodes.unwrap_or(if state.reachable_placements() > MAX_PLACEMENTS_FOR_LONG_SEARCH {
            SHORT_NODES
        } else {
            LONG_NODES
        });
    let best = by_search(state, solve_options, max_nodes.min(QUICK_NODES)).or_else(|| {
        on_slow();
        by_retrograde_analysis(state).or_else(|| by_search(state, solve_options, max_nodes))
    });
    let too_large = || Error::usage(format!("the position is too large to solve within 2 GiB and {max_nodes} nodes"));
    let best = best.ok_or_else(too_large)?;
    let by_face = std::array::from_fn(|face| {
        let [low, high] = state.own.alive().movable_by(face).map(|piece| best[usize::from(piece)]);
        // Of two certain wins, the one that ends the game comes first.
        std::cmp::max_by_key(high, low, |&(step, value)| (value, state.after(step).is_lost()))
    });
    Ok(Solution {
        red_wins: red_wins(side, by_face.iter().map(|(_, value)| value).sum::<Value>() / 6),
        best: Some(by_face.map(|(step, value)| (position.move_of(side, step), red_wins(side, value)))),
    })
}

/// The best move of each piece, with its exact value.
type BestMoves = [(Step, Value); 6];

fn by_search(state: State, solve_options: &SolveOptions, nodes: u64) -> Option<BestMoves> {
    // Where memory is short, a smaller table still gives the right answer.
    let sizes =
        std::iter::successors(Some(MAX_BYTES.min((nodes as usize).saturating_mul(TABLE_BYTES_PER_NODE))), |bytes| {
            Some(bytes / 4)
        });
    let table_bytes = sizes.take(ALLOCATION_ATTEMPTS).find(|&bytes| Vec::<u8>::new().try_reserve(bytes).is_ok())?;
    let mut search = Search::new(Arc::new(RaceHeuristic), solve_options.tablebase.clone(), table_bytes);
    search.set_budget(Limit::Nodes(nodes));
    let mut best = BestMoves::default();
    for piece in state.own.alive().iter() {
        let mut steps = search.rank_statically(state, state.own.steps_of(piece));
        let value = search.promote_best(state, SOLVED, &mut steps).ok()?;
        best[usize::from(piece)] = (steps[0].0, value);
    }
    Some(best)
}

fn by_retrograde_analysis(state: State) -> Option<BestMoves> {
    let (retrograde, mut best) = (RetrogradeAnalysis::new(state, MAX_BYTES)?, [(Step::default(), -1); 6]);
    for step in state.steps() {
        let (best, value) = (&mut best[usize::from(step.piece)], retrograde.value(0, state, step));
        if value > best.1 || state.after(step).is_lost() {
            *best = (step, value);
        }
    }
    Some(best)
}
